name: It did not get OpenCL working, or said something wrong
description: A report lets us replay your computer's facts as a test.
body:
  - type: textarea
    id: story
    attributes:
      label: What happened?
      description: What you did, what OpenCL Setup said, and what your program says.
    validations:
      required: true
  - type: textarea
    id: report
    attributes:
      label: The report
      description: >-
        In the wizard, choose Copy Report. In a terminal, run `opencl-setup report --markdown`, with `--app NAME` if it
        is about one program. It leaves out your user and host names.
    validations:
      required: true
  - type: input
    id: cure
    attributes:
      label: What cured it, if anything?

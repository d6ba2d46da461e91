<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/openclsetup/OpenCLSetup/icons/scalable/apps">
    <file>org.openclsetup.OpenCLSetup.svg</file>
  </gresource>
</gresources>

gnome = import('gnome')
wizard_resources = gnome.compile_resources('wizard-resources', 'wizard.gresource.xml', c_name: 'wizard')
# So that the icon is there before it is installed. Our GTK for Windows cannot read SVG.
if os == 'linux'
  wizard_resources += gnome.compile_resources('icon-resources', 'icon.gresource.xml', source_dir: '../data')
endif

shaders:
  smooth: {path: {{shaders}}smooth.comp, student: true}
plugin: {{plugin}}

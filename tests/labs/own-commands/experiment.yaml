format: 1
name: own-commands
title: Shifting a vector in place, with commands that the plug-in records itself
plugin: libown_commands.so
params:
  spoil: {type: bool, default: false, help: Also overwrite the input}
outputs:
  y: {type: u32}

#!/bin/sh
# vklab and the lab's plug-in come with the zip, so there is nothing to install.
exit 0

"""python -m truewarp runs the command."""

from _truewarp_command import main

main()

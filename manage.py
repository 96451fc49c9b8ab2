#!/usr/bin/env python
"""Django's own command line, for the data folder that SKIRMISH_DATA names."""

import os
import sys

from django.core.management import execute_from_command_line

if __name__ == "__main__":
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "skirmish.settings")
    execute_from_command_line(sys.argv)

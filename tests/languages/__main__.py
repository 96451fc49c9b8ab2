"""`python -m tests.languages` brings the catalogues up to date with the code, compiles them and lists their faults."""

import os
import sys

import django

from tests.languages import catalogues
from tests.languages.sources import english_strings


def main():
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "tests.settings")
    django.setup()
    strings, complete = english_strings(), True
    for language in catalogues.translated_languages():
        catalogue = catalogues.read_or_start(language)
        catalogues.merge(catalogue, strings)
        catalogues.write(language, catalogue)
        faults = catalogues.faults(catalogue, strings)
        for fault, english in faults:
            print(f"{language}: {fault}: {english!r}")
        print(f"{language}: {len(catalogue)} strings, {len(faults)} to mend")
        complete &= not faults
    return 0 if complete else 1


if __name__ == "__main__":
    sys.exit(main())

"""`python -m tests.languages` brings the catalogues up to date with the code, compiles them and lists their faults."""

import os
import sys
from itertools import product

import django

from tests.languages import catalogues
from tests.languages.sources import english_strings


def main():
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "tests.settings")
    django.setup()
    complete = True
    for (package, strings), language in product(english_strings().items(), catalogues.translated_languages()):
        catalogue = catalogues.read_or_start(package, language)
        catalogues.merge(catalogue, strings)
        catalogues.write(package, language, catalogue)
        faults = catalogues.faults(catalogue, strings)
        for fault, english in faults:
            print(f"{package.name} {language}: {fault}: {english!r}")
        print(f"{package.name} {language}: {len(catalogue)} strings, {len(faults)} to mend")
        complete &= not faults
    return 0 if complete else 1


if __name__ == "__main__":
    sys.exit(main())

"""The project's settings, over a throw-away data folder."""

import atexit
import os
import shutil
import tempfile

os.environ["SKIRMISH_DATA"] = tempfile.mkdtemp(prefix="skirmish-tests-")
atexit.register(shutil.rmtree, os.environ["SKIRMISH_DATA"], ignore_errors=True)

from skirmish.settings import *  # noqa: E402, F403

ALLOWED_HOSTS = [*ALLOWED_HOSTS, "testserver"]  # noqa: F405
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]

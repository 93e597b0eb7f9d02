import os
import tempfile

_data = tempfile.TemporaryDirectory(prefix="whetstone-tests-")
os.environ["WHETSTONE_DATA"] = _data.name

from whetstone.settings import *  # noqa: E402, F403
from whetstone.settings import DATABASES  # noqa: E402

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]

if "sqlite" in DATABASES["default"]["ENGINE"]:
    # A file, as threads cannot share a database in memory.
    DATABASES["default"]["TEST"] = {"NAME": f"{_data.name}/test.sqlite3"}

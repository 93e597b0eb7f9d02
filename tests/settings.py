import os
import tempfile

_data = tempfile.TemporaryDirectory(prefix="whetstone-tests-")
os.environ["WHETSTONE_DATA"] = _data.name

from whetstone.settings import *  # noqa: E402, F403
from whetstone.settings import DATABASES, STORAGES  # noqa: E402

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
STORAGES["staticfiles"] = {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"}
STATIC_ROOT = None
DISCORD_API = ""  # only the tests that start a mock have somewhere to send to
WHITENOISE_AUTOREFRESH = WHITENOISE_USE_FINDERS = True

if "sqlite" in DATABASES["default"]["ENGINE"]:
    # A file, as threads cannot share a database in memory.
    DATABASES["default"]["TEST"] = {"NAME": f"{_data.name}/test.sqlite3"}
    DATABASES["default"]["CONN_MAX_AGE"] = 0
else:
    # The tests' own threads come on top of the server's.
    DATABASES["default"]["OPTIONS"]["pool"] |= {"max_size": 20}

"""Prints what a program can count on, as JSON. Given an earlier print, it looks up just those names."""

import ast
import inspect
import json
import pkgutil
import re
import sys
from importlib import import_module
from pathlib import Path

import django
from django.core.management import get_commands, load_command_class
from django.urls import URLResolver, get_resolver

APPS = ("campaigns", "characters", "training", "bestiary")
PACKAGES = ("rules", *(f"{app}.{layer}" for app in APPS for layer in ("models", "services")))


def public_names():
    for package in map(import_module, PACKAGES):
        inside = pkgutil.walk_packages(getattr(package, "__path__", []), f"{package.__name__}.")
        for module in (package, *(import_module(each.name) for each in inside)):
            yield from (f"{module.__name__}:{name}" for name in getattr(module, "__all__", ()))
            for name, node in defined(
                ast.parse(inspect.getsource(module) if Path(module.__file__).read_text() else "")
            ):
                yield f"{module.__name__}:{name}"
                if isinstance(node, ast.ClassDef) and name != "Meta":
                    yield from (f"{module.__name__}:{name}.{member}" for member, _ in defined(node) if member != "Meta")


def defined(block):
    for node in block.body:
        targets = getattr(node, "targets", [getattr(node, "target", None)])
        names = [each.id for target in filter(None, targets) for each in ast.walk(target) if isinstance(each, ast.Name)]
        yield from ((name, node) for name in (getattr(node, "name", "_"), *names) if not name.startswith("_"))


def parameters(path):
    """Each with its kind and whether it must be given; "value" for what is not called; None if the name is gone."""
    module, _, dotted = path.partition(":")
    name, _, member = dotted.partition(".")
    try:
        found = getattr(import_module(module), name)
        if member:
            if member in getattr(found, "__dataclass_fields__", ()):
                return "value"
            found = getattr(found, member)
    except (ImportError, AttributeError):
        return None
    try:
        listed = inspect.signature(found).parameters.values()
    except (TypeError, ValueError):
        return "value"
    return [[each.name, each.kind.name, each.default is each.empty and "VAR" not in each.kind.name] for each in listed]


def routes(resolver, prefix=""):
    for each in resolver.url_patterns:
        path = prefix + re.sub(r"<[^<>]*>", "<>", str(each.pattern))
        yield from routes(each, path) if isinstance(each, URLResolver) else [path]


def flags():
    for name, app in get_commands().items():
        if app in (*APPS, "whetstone"):
            for action in load_command_class(app, name).create_parser("whetstone", name)._actions:
                yield from (f"{name} {flag}" for flag in action.option_strings)


if __name__ == "__main__":
    django.setup()
    names = json.loads(Path(sys.argv[1]).read_text())["names"] if sys.argv[1:] else public_names()
    settings = re.findall(
        r'"(WHETSTONE_\w+|DATABASE_URL)"', " ".join(map(Path.read_text, Path("whetstone").rglob("*.py")))
    )
    found = {"routes": list(routes(get_resolver())), "flags": list(flags()), "settings": settings}
    print(json.dumps({"names": {name: parameters(name) for name in names}, **found}))

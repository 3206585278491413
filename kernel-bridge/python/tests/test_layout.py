"""Only `platform/` knows a system, and only an adapter knows its library."""

import ast
import re
from pathlib import Path

import pytest

import linalg_bridge
from linalg_bridge import adapters

PACKAGE = Path(linalg_bridge.__file__).parent

#: What works alike on every system. Add to it only after reading the name's "Availability".
PORTABLE = {
    "os": {
        *("O_APPEND", "O_CREAT", "O_EXCL", "O_TRUNC", "O_WRONLY", "SEEK_END", "SEEK_SET"),
        *("defpath", "dup", "dup2", "fdopen", "pathsep", "truncate"),
        *("close", "environ", "ftruncate", "getpid", "lseek", "open", "path"),
        *("replace", "sep", "unlink", "urandom", "write"),
    },
    "mmap": {"ACCESS_READ", "mmap"},
    "ctypes": {"byref", "c_int", "c_size_t", "c_void_p"},
    "platform": {"python_version", "system"},
}
SYSTEM_MODULES = {"fcntl", "msvcrt", "pwd", "resource", "select", "signal", "socket"}
SYSTEM_WORDS = re.compile(
    r"sys\.platform|pass_fds|start_new_session|/proc|/dev/|/sys/|\.so\b|\.dll\b|\bLD_|linux|win32",
    re.IGNORECASE,
)


def code_of(path):
    """With no comments and no docstrings, which may give examples."""
    tree = ast.parse(path.read_text())
    for node in ast.walk(tree):
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
            node.value.value = ""
    return tree


def modules_outside(*folders):
    apart = [PACKAGE / folder for folder in folders]
    paths = [each for each in PACKAGE.rglob("*.py") if not any(map(each.is_relative_to, apart))]
    # The generated records quote the protocol's own words.
    return {
        str(each.relative_to(PACKAGE)): code_of(each) for each in paths if each.stem != "_protocol"
    }


def system_names(tree):
    used = []
    for node in ast.walk(tree):
        match node:
            case ast.Import(names):
                used += [(each.name, None) for each in names]
            case ast.ImportFrom(module, names, level=0):
                used += [(module, each.name) for each in names]
            case ast.Attribute(ast.Name(module), name) if module in PORTABLE:
                used.append((module, name))
    return SYSTEM_WORDS.findall(ast.unparse(tree)) + [
        name or module
        for module, name in used
        if module in SYSTEM_MODULES or (name and name not in PORTABLE.get(module, {name}))
    ]


@pytest.mark.parametrize(
    "source",
    ["import fcntl", "os.killpg(1, 9)", "from os import mkfifo", "sys.platform", "open('/proc/1')"],
)
def test_a_systems_name_is_noticed(source):
    assert system_names(ast.parse(source))


def test_only_platform_names_a_system():
    found = {name: system_names(tree) for name, tree in modules_outside("platform").items()}
    assert len(found) > 50
    assert {name: words for name, words in found.items() if words} == {}


def test_only_its_adapter_names_a_library():
    # Arrays reach the bridge as NumPy's and SciPy's, and Dask is also a way in.
    names = {each.name for each in adapters.every()} - {"numpy", "scipy", "dask"}
    for path, tree in modules_outside("libraries/__init__.py").items():
        code = ast.unparse(tree).lower()
        # Within a word too, as in `_jaxlib`, but `gpytorch` is not `torch`.
        named = set(re.findall("|".join(sorted(names)), code))
        assert named <= set(Path(path).parts), path


def test_the_generated_types_cost_a_kernel_nothing():
    for path, tree in modules_outside().items():
        guarded = [each for each in tree.body if "if TYPE_CHECKING:" in ast.unparse(each)]
        running = [ast.unparse(each) for each in tree.body if each not in guarded]
        assert not re.search(r"import.*\b_protocol|\b_protocol import", "\n".join(running)), path


def test_no_adapter_imports_its_library(python):
    printed = python("""
        import sys, linalg_bridge
        from linalg_bridge import adapters
        with linalg_bridge.route():
            print([each.name for each in adapters.every() if each.name in sys.modules])
    """)
    assert printed == "[]\n"

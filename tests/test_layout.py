"""What import-linter's layers do not hold: no circle within a package, and no folder too full to read."""

from collections import Counter
from graphlib import TopologicalSorter

import grimp

from yat.home.paths import bundled

MOST_FILES = 16


def test_no_module_imports_itself_by_way_of_others():
    graph = grimp.build_graph("yat", cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    assert len(list(TopologicalSorter(imports).static_order())) == len(imports) > 100


def test_a_folder_lists_few_enough_files_to_read():
    modules = [path for top in ("yat", "flows") for path in (bundled() / top).rglob("[!_]*.py")]
    assert {folder: n for folder, n in Counter(path.parent for path in modules).items() if n > MOST_FILES} == {}

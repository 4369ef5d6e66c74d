"""import-linter keeps the layers. This looks inside them."""

from graphlib import CycleError, TopologicalSorter

import grimp


def test_no_modules_import_each_other_in_a_circle():
    """Imports inside functions or under TYPE_CHECKING count too."""
    graph = grimp.build_graph("oddsmith", cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    assert "oddsmith.engine.defaults" in imports["oddsmith.engine.rules"]
    assert circle_in(imports) == []


def circle_in(imports):
    try:
        TopologicalSorter(imports).prepare()
    except CycleError as error:
        return error.args[1]
    return []

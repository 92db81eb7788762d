"""Times the engine named by the argument on tables that the Go side wrote.

engines.go describes the requests. An engine's function takes an Arrow table and
whether each column descends, converts the table, and returns the work to time.
"""

import importlib
import pathlib
import sys
import time

import pyarrow as pa
import pyarrow.compute as pc


def with_polars(polars, table, descending):
    frame = polars.from_arrow(table, rechunk=True)
    if frame.width == 1:
        return frame.to_series().sort
    order = polars.arg_sort_by(frame.columns, descending=descending, nulls_last=True)
    return lambda: frame.select(order)


def with_duckdb(duckdb, table, descending):
    db = duckdb.connect(config={"threads": 1})
    db.execute("SET enable_progress_bar = false")  # it would be printed among the answers
    db.from_arrow(table).create("t")
    terms = ", ".join(f"{name} {'DESC' if down else 'ASC'} NULLS LAST" for name, down in zip(table.column_names, descending))
    return lambda: db.execute(f"SELECT rowid FROM t ORDER BY {terms}").fetchnumpy()


def with_pyarrow(_, table, descending):
    if table.num_columns == 1:
        return lambda: pc.array_sort_indices(table.column(0).chunk(0))
    keys = [(name, "descending" if down else "ascending") for name, down in zip(table.column_names, descending)]
    return lambda: pc.sort_indices(table, sort_keys=keys)


def with_stringzilla(stringzilla, table, _):
    # Its argsort would also spend time on a Python object for each position.
    return stringzilla.Strs(table.column(0).chunk(0)).sorted


def read_column(folder, number, type_name, rows):
    data_type = pa.type_for_alias(type_name)
    files = [(folder / f"{number}.{b}").read_bytes() for b in range(data_type.num_buffers)]
    return pa.Array.from_buffers(data_type, rows, [pa.py_buffer(file) if file else None for file in files])


def answer(request, prepare, module):
    rows, types, folder = request.split(" ", 2)
    types = types.split(",")
    columns = {f"c{i}": read_column(pathlib.Path(folder), i, t.lstrip("-"), int(rows)) for i, t in enumerate(types)}
    table, descending = pa.table(columns), [t.startswith("-") for t in types]
    prepare(module, table.slice(0, 100), descending)()  # whatever loads on first use must not count
    work = prepare(module, table, descending)
    start = time.perf_counter_ns()
    _result = work()  # held, so that freeing it is not timed
    return time.perf_counter_ns() - start


def main(name):
    engines = {"polars": with_polars, "duckdb": with_duckdb, "pyarrow": with_pyarrow, "stringzilla": with_stringzilla}
    module = importlib.import_module(name)
    print(module.__version__, flush=True)
    for line in sys.stdin:
        print(answer(line.rstrip("\n"), engines[name], module), flush=True)


if __name__ == "__main__":
    main(sys.argv[1].lower())

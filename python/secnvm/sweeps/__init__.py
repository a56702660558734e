"""Many runs, in parallel and resumable.

`command` runs one grid. The layers below it also serve several at once:

    def study(workers):
        runs, crashes = make_grid(grid), make_grid(grid, choose_work("crash", points=3))
        with open_store("out") as store:
            batch = run_grids([runs, crashes], store, workers)
            print(tidy_rows(crashes, batch), batch.result(crashes.jobs[0]))

    with_workers(study)

Those functions are in `grid`, `jobs`, `store`, `batch`, `rows` and `workers`.
"""

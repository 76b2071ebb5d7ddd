"""Reading the findings of `kat check --library` and `--command`."""


def not_passed(rows):
    """The result of each check that did not pass, but for the warning that --quick always gives."""
    return {
        name: row["result"]
        for name, row in rows.items()
        if row["result"] != "pass" and "--quick" not in row["detail"]
    }


def failed(rows):
    return [name for name, row in rows.items() if row["result"] == "fail"]

"""Compare SQL's answers with those of pandas on the same rows as Parquet. usage: same_sql.py MILLRACE RUNS"""

import io
import subprocess
import sys

import pandas as pd

KEYS = ["application_id", "recording_id"]


def table(*arguments):
    return pd.read_parquet(io.BytesIO(subprocess.run([sys.argv[1], *arguments, "--format", "parquet"], check=True, stdout=subprocess.PIPE).stdout))


def entity(path):
    rows = table("query", sys.argv[2], "--index", "time", "--contents", path, "--all-rows", "--flat")
    return rows.rename(columns=lambda name: name.rsplit(":", 1)[-1])


def check(statement, expected):
    pd.testing.assert_frame_equal(table("sql", sys.argv[2], statement), expected.reset_index(drop=True), check_dtype=False)
    return len(expected)


temp, log = entity("/motor/temp"), entity("/log")
print(
    check('FROM "/motor/temp" SELECT recording_id, time, log_time, log_tick, scalars ORDER BY time', temp[["recording_id", "time", "log_time", "log_tick", "scalars"]]),
    check('SELECT recording_id, avg(scalars) AS mean, count(*) AS size FROM "/motor/temp" GROUP BY ALL ORDER BY 1',
          temp.groupby("recording_id", as_index=False)["scalars"].agg(["mean", "size"])),
    check('SELECT text, scalars FROM "/log" l ASOF JOIN "/motor/temp" USING (application_id, recording_id, time) ORDER BY l.time',
          pd.merge_asof(log, temp, on="time", by=KEYS)[["text", "scalars"]]),
)

"""The table of bench/speed/table.mjs in pandas: March to October by month, rain summed and the rest averaged."""

import sys

import pandas as pd

yields_file, weather_file, out, engine = sys.argv[1:]
weather = pd.read_csv(weather_file, engine=engine, dtype={"region": "int32"})
date = pd.to_datetime(weather.pop("date"), format="%Y-%m-%d")
weather["year"], weather["month"] = date.dt.year, date.dt.month
rules = {"tmin": "mean", "tmax": "mean", "prcp": "sum", "srad": "mean"}
season = weather[weather["month"].between(3, 10)]
table = season.groupby(["region", "year", "month"]).agg(rules).unstack("month")
table.columns = [f"{name}_{month - 2:02d}" for name, month in table.columns]
table = pd.read_csv(yields_file).merge(table.reset_index(), on=["region", "year"], how="right")
table["region"] = table["region"].astype(str).str.zfill(5)
table.to_csv(out, index=False, float_format="%.7g")

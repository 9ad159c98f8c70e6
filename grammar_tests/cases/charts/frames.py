import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

frame = pd.DataFrame({"a": [1, 2, 3], "b": [1.5, None, -2], "t": ["x", "y", "x"]}, index=pd.Index(["p", "q", "r"], name="k"))
frame.columns.name = "cols"
daily = pd.Series([1.0, 3.0, 2.0], index=pd.date_range("2024-01-01", periods=3, name="day"), name="v")


def rounded(values):
    return np.round(np.array(values, dtype=float), 9).tolist()


def texts(artists):
    return [artist.get_text() for artist in artists]


def seen(ax):
    legend = ax.get_legend()
    key = legend and (legend.get_title().get_text(), texts(legend.get_texts()))
    figures = len(plt.get_fignums())
    plt.close("all")
    return ax, key, figures


def bars(ax):
    return seen(ax), rounded([(bar.get_x(), bar.get_y(), bar.get_width(), bar.get_height()) for bar in ax.patches])


def lines(ax):
    return seen(ax), [rounded(line.get_ydata()) for line in ax.lines]


def titles(axes):
    plt.close("all")
    return axes.shape, [ax.get_title() for ax in axes.flat]


def labels(ax):
    return seen(ax), texts(ax.get_xticklabels()), rounded(ax.get_xlim())


# Each line is an expression.
bars(frame.plot.bar())
bars(frame.plot(kind="bar", stacked=True, width=0.8, legend=False))
bars(frame.plot.barh(xlabel="X", title="T"))
bars(frame.plot.bar(x="t", y="a", legend=None))
bars(frame["a"].plot.hist(bins=2))
bars(frame.plot.hist(bins=2, stacked=True))
bars(frame["b"].hist(bins=2))
labels(frame["a"].plot.bar())
labels(frame.groupby(["t", "a"]).size().plot.bar())
labels(frame.boxplot(column="a", by="t"))
labels(frame.plot.box())
lines(frame.plot())
lines(frame.plot(x="a", y=["b"], style="o-"))
lines(daily.plot(label="mine", legend=True))
lines(daily.to_period("D").plot())
seen(frame.plot(secondary_y="b"))
seen(frame[["a"]].plot.area())
seen(frame["a"].plot.kde())
seen(frame.plot.scatter(x="a", y="b", c="a"))
seen(frame.plot(y="a", use_index=False))
seen(frame.plot.pie(y="a"))
texts(frame["a"].plot.pie(autopct="%.0f%%").texts), plt.close("all")
seen(frame.groupby("t")["a"].plot(legend=True)["x"])
titles(frame.hist())
titles(frame.hist(column="a", by="t"))
titles(frame[["a", "b"]].plot.bar(subplots=True))
titles(frame.boxplot(by="t"))
frame[["t"]].plot()
frame.plot(kind="spiral")
frame.plot.pie()

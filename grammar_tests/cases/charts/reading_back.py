from datetime import date, datetime, timedelta, timezone

import matplotlib.colors as mcolors
import matplotlib.dates as mdates
import matplotlib.pyplot as plt
import numpy as np


def new():
    plt.close("all")
    return plt.subplots()[1]


def rounded(values):
    return np.round(np.array(values, dtype=float), 9).tolist()


def boxes(bars):
    return [(bar.get_x(), bar.get_y(), bar.get_width(), bar.get_height()) for bar in bars]


def after(draw, read):
    ax = new()
    draw(ax)
    return read(ax)


def limits(draw):
    return after(draw, lambda ax: rounded(ax.axis()))


def texts(artists):
    return [artist.get_text() for artist in artists]


def counts(*args, **kwargs):
    return [rounded(part) for part in new().hist(*args, **kwargs)[:2]]


def box_lines(*args, **kwargs):
    return {name: [rounded(line.get_ydata()) for line in lines] for name, lines in new().boxplot(*args, **kwargs).items()}


def labelled(ax, **kwargs):
    return texts(ax.bar_label(ax.bar(["a", "b", "c"], [1200, -2.5, np.nan], bottom=[1, 0, 0]), **kwargs))


def mixed(ax):
    ax.bar([0], [1], label="bar")
    ax.plot([0], [1], label="line")
    ax.errorbar([0], [1], 1, label="errors")
    ax.scatter([0], [1], label="_hidden")
    ax.hist([1], label="hist")
    ax.axhline(1, label="guide")


sample = [1, 2, 2, 3, 4, 4.5, 5, 7, 30]
# Each line is an expression.
boxes(new().bar(["a", "b"], [1, 2]))
boxes(new().barh([1.0, 2.0], [1.5, 2], height=0.5, left=1.0, align="edge"))
boxes(new().bar({"x": 3}.keys(), {"x": 3}.values()))
rounded(boxes(new().bar([date(2024, 1, 1)], [1.0], width=timedelta(days=5))))
new().bar([1, 2], [3, 4]).datavalues
new().bar([1, 2], [3, 4])
new().hist([1, 2, 2, 3], bins=2)
counts(sample, bins=[0, 2, 5, 40], density=True)
counts(sample, bins=3, range=(0, 6), cumulative=True)
counts(sample, bins=3, cumulative=-1, density=True)
counts([sample, [1, 2]], bins=3, stacked=True)
counts([sample, [1, 2]], bins=3, stacked=True, density=True)
counts(np.array([[1, 2], [3, 4], [5, 6]]), bins=2)
counts([1, 2, np.nan], bins=2, weights=[2, 3, 4], histtype="step")
counts(sample, bins="auto")
counts([], bins=2)
counts(["a", "b", "a"], bins=2)
[rounded(boxes(bars)) for bars in new().hist([sample, [1, 2]], bins=2)[2]]
box_lines([sample, [1, 2, 3]], showmeans=True)
box_lines(sample, whis=(5, 95), notch=True, showfliers=False)
box_lines([[1, 2, np.nan]])["medians"]
list(new().violinplot([sample], showmedians=True))
[texts(part) for part in list(new().pie([1, 3], labels=["a", "b"], autopct="%1.1f%%"))[1:]]
texts(new().pie([1, 3], autopct=lambda share: f"{share:.0f}")[2])
[rounded([wedge.theta1, wedge.theta2]) for wedge in new().pie([1, 3], startangle=90, counterclock=False)[0]]
labelled(new())
labelled(new(), fmt="{:,.1f}", label_type="center")
labelled(new(), fmt="%d")
labelled(new(), labels=["x", "y", "z"])
limits(lambda ax: ax.plot([1, 5, 3]))
limits(lambda ax: ax.bar(["a", "b"], [1, -2]))
limits(lambda ax: ax.barh(["a", "b"], [1, 2], xerr=1))
limits(lambda ax: ax.hist(sample))
limits(lambda ax: ax.loglog([1, 1000], [5, 50]))
limits(lambda ax: ax.imshow([[1, 2, 3], [4, 5, 6]]))
limits(lambda ax: ax.imshow([[1, 2]], origin="lower", extent=(0, 4, 1, 2)))
limits(lambda ax: ax.boxplot([sample, sample]))
limits(lambda ax: ax.stackplot([1, 2], [1, 2], [3, 4]))
limits(lambda ax: (ax.plot([1, 2]), ax.margins(y=0.2), ax.invert_xaxis()))
limits(lambda ax: (ax.plot([1, 2]), ax.set_ylim(bottom=0), ax.set_xticks([0, 5])))
limits(lambda ax: ax.plot([date(2024, 1, 1), date(2024, 3, 1)], [1, 2]))
after(lambda ax: ax.bar(["a", "b"], [1, 2]), lambda ax: (ax.get_xticks(), ax.get_yticks(), ax.get_xticklabels()))
after(lambda ax: ax.plot([0, 1234], [-0.3, 0.07]), lambda ax: (rounded(ax.get_xticks()), rounded(ax.get_yticks())))
after(mixed, lambda ax: ax.get_legend_handles_labels()[1])
after(mixed, lambda ax: (len(ax.containers), texts(ax.legend().get_texts())))
after(lambda ax: ax.set(title="t", xlabel="x", yscale="log"), lambda ax: (ax, ax.get_yscale(), ax is plt.gca(), ax.figure))
new().plot([1, 2], [3.0, 4.0])[0].get_xdata()
len(new().plot([[1, 2], [3, 4], [5, 6]], "o", [1, 2], [3, 4], "k--"))
plt.subplots(2, 3)[1].shape, plt.subplots(1, 2)[1].shape, plt.subplots(1, 1, squeeze=False)[1].shape
plt.subplot(121) is plt.subplot(1, 2, 1)
[mcolors.to_hex(colour) for colour in ["C1", "tab:red", "SteelBlue", "#abc", "0.5", (1, 0, 0.5)]]
[mcolors.to_hex(colour) for colour in [plt.cm.viridis(0.5), plt.cm.tab10(3), plt.cm.RdBu_r(0.2), plt.get_cmap("Set2").colors[1]]]
plt.cm.Blues(np.linspace(0, 1, 3)).round(6)
float(plt.Normalize(0, 4)(1)), float(mcolors.LogNorm(1, 100)(10)), float(mcolors.TwoSlopeNorm(0, -1, 4)(2))
mdates.date2num(datetime(2024, 1, 1, 6, tzinfo=timezone(timedelta(hours=-6)))), mdates.num2date(19723.25).isoformat()
new().plot([1, 2], [1])
new().plot([1], "zz")
new().plot(x for x in [1])
new().bar([1, 2], [1, 2, 3])
new().bar(["a", "b"], [1, None])
new().scatter([1], [1, 2])
new().scatter([1, 2], [1, 2], s=[1, 2, 3])
new().scatter([1, 2], [1, 2], c=[1, 2, 3, 4, 5])
new().pie([-1, 2])
new().pie([0, 0])
new().pie([1, 2], labels=["a"])
new().errorbar([1], [1], yerr=[-1])
new().boxplot([[1], [2]], tick_labels=["a"])
new().imshow([1, 2])
new().set_xlim(0, np.nan)
after(lambda ax: ax.set_xticks([1, 2]), lambda ax: ax.set_xticklabels(["a"]))
plt.subplot(1, 2, 3)

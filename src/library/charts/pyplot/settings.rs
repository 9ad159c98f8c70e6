//! `rcParams` and `matplotlib.style`, which change the theme of the figures to come.

use super::colours::rgb;
use super::figures::figure_size;
use super::prelude::*;
use super::properties::{dashes, font_size, is_bold, opacity, width};

/// The groups of settings that matplotlib has. One that we lack in any of them is cosmetic.
const GROUPS: &str = "agg axes boxplot date errorbar figure font grid hatch image legend lines markers mathtext patch path pdf \
    savefig scatter svg text xtick ytick";
/// Settings whose effect our figures always have, or that they have no use for.
const IDLE: &str = "axes.axisbelow axes.formatter.useoffset axes.unicode_minus figure.autolayout figure.constrained_layout.use \
    figure.max_open_warning savefig.bbox savefig.facecolor svg.fonttype pdf.fonttype";

pub(super) static FUNCTIONS: &[Native] = natives! {
    /// The settings. [Charts](../charts.md#settings) lists those that take effect.
    Getter "rcParams()" => |_: &mut Vm| Ok(Settings);
    /// Sets the settings of a group.
    Subset "rc(group, **kwargs)" => |vm: &mut Vm, group: &str, options: Options| options.each().try_for_each(|(name, value)| set(vm, &format!("{group:.40}.{name:.40}"), value));
    /// Goes back to the default settings.
    Subset "rcdefaults()" => |vm: &mut Vm| use_style(vm, &Value::str("default")?);
    /// Changes settings for a `with` block.
    Subset "rc_context(rc=None)" => |_: &mut Vm, settings: Option<&Value>| Ok(Scope { style: settings.cloned(), outer: None.into() });
    /// A cycle of colours for `axes.prop_cycle`.
    Subset "cycler(*, color)" => |vm: &mut Vm, given: &Value| colours(vm, given).map(Cycle);
};

pub(super) static STYLE: Module = Module {
    name: "matplotlib.style",
    natives: &[natives! {
        /// Applies a style, a dict of settings, or a list of those. The `seaborn` styles also go by their older names.
        Subset "use(style)" => use_style;
        /// The same for a `with` block.
        Subset "context(style)" => |_: &mut Vm, style: &Value| Ok(Scope { style: Some(style.clone()), outer: None.into() });
        /// The names of the styles.
        ///
        /// Differs: matplotlib has a few more.
        Getter "available()" => |_: &mut Vm| list(Theme::STYLES.split(' ').map(Value::str));
    }],
    types: &[],
    lacks: "core library reload_library",
};

fn use_style(vm: &mut Vm, style: &Value) -> Result<()> {
    super::axes::for_each_leaf(vm, style, &mut |vm, style| {
        let Some(name) = style.as_str() else { return update(vm, style) };
        vm.charge(100 + name.len())?;
        if !Session::enter(vm)?.theme.borrow_mut().apply_style(&format!("{name:.60}"))? {
            remark_ignored(vm, &format!("style.use('{name:.40}')"));
        }
        Ok(())
    })
}

fn update(vm: &mut Vm, settings: &Value) -> Result<()> {
    handle::<Options>(vm, settings)?.each().try_for_each(|(name, value)| set(vm, name, value))
}

fn set(vm: &mut Vm, name: &str, value: &Value) -> Result<()> {
    let (session, mut theme) = (Session::enter(vm)?, Session::theme(vm));
    let direction = usize::from(name.starts_with('y'));
    match name {
        "figure.figsize" => theme.figure_size = figure_size(vm, value)?,
        "figure.dpi" => theme.dpi = bounded(vm, value, 1.0..=1e5)?,
        "savefig.dpi" => {
            theme.saved_dpi = value.as_str().is_none().then(|| bounded(vm, value, 1.0..=1e5)).transpose()?
        }
        "figure.facecolor" => theme.figure_face = colour(vm, value)?,
        "figure.titlesize" => theme.figure_title_size = Some(font_size(vm, value)?),
        "font.size" => theme.font_size = font_size(vm, value)?,
        "font.family" | "font.sans-serif" if matches!(value.as_str(), Some("sans-serif" | "DejaVu Sans")) => {}
        "text.color" => theme.ink = colour(vm, value)?,
        "axes.titlesize" => theme.title_size = Some(font_size(vm, value)?),
        "axes.titleweight" => theme.is_title_bold = is_bold(vm, value)?,
        "axes.labelsize" => theme.label_size = Some(font_size(vm, value)?),
        "axes.labelweight" => theme.is_label_bold = is_bold(vm, value)?,
        "axes.labelcolor" => theme.label = colour(vm, value)?,
        "axes.facecolor" => theme.axes_face = colour(vm, value)?,
        "axes.edgecolor" => theme.edge = colour(vm, value)?,
        "axes.linewidth" => theme.edge_width = width(vm, value)?,
        "axes.grid" => theme.grid.is_visible = vm.truth(value)?,
        "axes.prop_cycle" => theme.cycle = Some(handle::<&Cycle>(vm, value)?.0.clone()),
        _ if let Some(side) = name.strip_prefix("axes.spines.") => {
            theme.spines[choose("a spine", side, &[("bottom", 0), ("top", 1), ("left", 2), ("right", 3)])?] =
                vm.truth(value)?;
        }
        "grid.color" => theme.grid.colour = colour(vm, value)?,
        "grid.alpha" => theme.grid.alpha = Some(opacity(vm, value)?),
        "grid.linestyle" => theme.grid.dashes = dashes(vm, value)?,
        "grid.linewidth" => theme.grid.width = width(vm, value)?,
        "xtick.labelsize" | "ytick.labelsize" => theme.tick_sizes[direction] = Some(font_size(vm, value)?),
        "xtick.color" | "ytick.color" => theme.ticks[direction] = colour(vm, value)?,
        "legend.fontsize" => theme.legend_size = Some(font_size(vm, value)?),
        "legend.frameon" => theme.has_legend_frame = vm.truth(value)?,
        "lines.linewidth" => theme.line_width = width(vm, value)?,
        "lines.markersize" => theme.marker_size = width(vm, value)?,
        "image.cmap" => theme.colour_map = colour_map(vm, Some(value))?.name,
        "image.origin" | "boxplot.whiskers" | "boxplot.showfliers" | "boxplot.showmeans" | "date.epoch"
        | "hist.bins" | "timezone" => {
            return Err(Error::unsupported(format_args!("the setting `{name}`")));
        }
        _ if is_among(name, IDLE) => {}
        _ if name.split_once('.').is_some_and(|(group, _)| is_among(group, GROUPS)) => remark_ignored(vm, name),
        _ => return Err(Error::key_error(&Value::str(&format!("'{name:.60}' is not a valid value for rcParam."))?)),
    }
    session.theme.replace(theme);
    Ok(())
}

struct Settings;

pub(super) static SETTINGS: NativeType = NativeType::new("matplotlib", "RcParams", &SETTINGS_TABLE);

static SETTINGS_TABLE: Table = Table {
    natives: &[natives! {
        /// Sets each of a dict of settings.
        Subset "update(self, other, /)" => |vm: &mut Vm, _: &Settings, settings: &Value| update(vm, settings);
    }],
    operators: "getitem setitem",
    lacks: "copy find_all get items keys setdefault values",
};

impl Object for Settings {
    fn class() -> &'static NativeType {
        &SETTINGS
    }

    fn get_item(&self, vm: &mut Vm, _: &Value, key: &Value) -> Hook<Value> {
        let theme = Session::theme(vm);
        match &*word(key)? {
            "figure.figsize" => list(theme.figure_size.map(|side| Ok(Value::float(side)))),
            "figure.dpi" => Ok(Value::float(theme.dpi)),
            "font.size" => Ok(Value::float(theme.font_size)),
            "axes.prop_cycle" => {
                Value::object(Cycle(MeteredVec::from_exact((0..theme.cycle_len()).map(|at| theme.colour(at)))?.into()))
            }
            name => Err(Error::unsupported(format_args!("reading the setting `{name:.60}`"))),
        }
        .map(Some)
    }

    fn set_item(&self, vm: &mut Vm, _: &Value, key: &Value, value: Option<&Value>) -> Hook<()> {
        value.map(|value| set(vm, &word(key)?, value)).transpose()
    }
}

struct Cycle(Shared<Colour>);

static CYCLE: NativeType = NativeType::new("cycler", "Cycler", &CYCLE_TABLE);

static CYCLE_TABLE: Table = Table {
    natives: &[natives! {
        /// A dict with the list of colours.
        Subset "by_key(self)" => |vm: &mut Vm, cycle: &Cycle| {
            vm.charge(10 * cycle.0.len())?;
            Value::dict(1, |dict| dict.insert_text(vm, "color", list(cycle.0.iter().copied().map(rgb))?))
        };
    }],
    operators: "",
    lacks: "concat keys simplify",
};

impl Object for Cycle {
    fn class() -> &'static NativeType {
        &CYCLE
    }
}

/// Settings that hold inside a `with` block.
struct Scope {
    style: Option<Value>,
    outer: std::cell::RefCell<Option<Theme>>,
}

static SCOPE: NativeType = NativeType::new("contextlib", "_GeneratorContextManager", &SCOPE_TABLE);

static SCOPE_TABLE: Table = Table {
    natives: &[natives! {
        /// Applies the settings.
        C "__enter__(self, /)" => |vm: &mut Vm, scope: &Scope| {
            scope.outer.replace(Some(Session::theme(vm)));
            scope.style.iter().try_for_each(|style| use_style(vm, style))
        };
        /// Goes back to those before.
        C "__exit__(self, /, *args)" => |vm: &mut Vm, scope: &Scope, _: Rest| {
            scope.outer.take().map(|outer| vm.state::<Session>().theme.replace(outer));
            Ok(())
        };
    }],
    ..Table::EMPTY
};

impl Object for Scope {
    fn class() -> &'static NativeType {
        &SCOPE
    }
}

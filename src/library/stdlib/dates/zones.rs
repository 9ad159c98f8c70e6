//! Time zones: `tzinfo`, `timezone`, and `zoneinfo` on the bundled IANA database.

use chrono::{Datelike, MappedLocalTime, NaiveDateTime, Offset, TimeZone};
use chrono_tz::{GapInfo, OffsetComponents, TZ_VARIANTS, Tz, TzOffset};

use super::date::is_leap;
use super::delta::Delta;
use super::moment::Moment;
use super::{DAY, HOUR, MINUTE, SECOND, digits};
use crate::runtime::native::FromArg;
use crate::runtime::prelude::*;

/// The bundled database lists no changes of offset after this year.
const LAST_LISTED_YEAR: i32 = 2098;

pub(in super::super) static MODULE: Module = Module {
    name: "zoneinfo",
    natives: &[
        natives! {
            /// The keys of all the zones.
            Def "available_timezones()" => available;
        },
        METHODS,
    ],
    types: &[&[&ZONE_INFO, &NOT_FOUND]],
    lacks: "TZPATH reset_tzpath InvalidTZPathWarning",
};

pub(super) static TZINFO: NativeType = NativeType::new("datetime", "tzinfo", &TZINFO_TABLE);
pub(super) static TIMEZONE: NativeType = NativeType::new("datetime", "timezone", &TIMEZONE_TABLE).extending(&TZINFO);
static ZONE_INFO: NativeType = NativeType::new("zoneinfo", "ZoneInfo", &ZONE_INFO_TABLE).extending(&TZINFO);
static NOT_FOUND: NativeType =
    NativeType::subclass("zoneinfo._common", "ZoneInfoNotFoundError", &exceptions::KEY_ERROR);
pub(super) static TZ_UTC: NativeType = NativeType::subclass("dateutil.tz.tz", "tzutc", &TZINFO);
pub(super) static TZ_LOCAL: NativeType = NativeType::subclass("dateutil.tz.tz", "tzlocal", &TZINFO);
pub(super) static TZ_OFFSET: NativeType = NativeType::subclass("dateutil.tz.tz", "tzoffset", &TZINFO);

static METHODS: &[Native] = natives! {
    /// How far the zone is ahead of UTC at `dt`.
    C "utcoffset(self, dt, /)" => |vm: &mut Vm, rules: &Rules, moment| rules.offset(vm, moment).map(as_delta);
    /// How much of the offset is daylight saving.
    C "dst(self, dt, /)" => |vm: &mut Vm, rules: &Rules, moment| rules.saving(vm, moment).map(as_delta);
    /// The zone's name at `dt`.
    C "tzname(self, dt, /)" => |vm: &mut Vm, rules: &Rules, moment| rules.name(vm, moment);
    /// The moment in this zone at which UTC reads as `dt` does.
    C "fromutc(self, dt, /)" => |vm: &mut Vm, (rules, this): (&Rules, &Value), moment: &Moment| {
        if moment.zone.0.is(this) { rules.localize(vm, moment) } else { Err(Error::value_error("fromutc: dt.tzinfo is not self")) }
    };
};

static TZINFO_TABLE: Table = Table {
    natives: &[
        natives! {
            /// The base class of zones.
            C "tzinfo(*args, **kwargs)" => |_: &mut Vm, _: Rest, _: Dict| Ok(Rules::Abstract);
        },
        METHODS,
    ],
    ..Table::EMPTY
};

static TIMEZONE_TABLE: Table = Table {
    natives: &[
        natives! {
            /// A zone at a fixed offset from UTC.
            C "timezone(offset, name=...)" => |vm: &mut Vm, offset: &Delta, name: Omittable<(Str, &Value)>| timezone(vm, offset.0, name.0.map(|(_, name)| name.base_or_self().clone()));
            /// UTC.
            Getter "utc()" => utc;
            /// The zone furthest behind UTC.
            Getter "min()" => |vm: &mut Vm| timezone(vm, (MINUTE - DAY).into(), None);
            /// The zone furthest ahead of UTC.
            Getter "max()" => |vm: &mut Vm| timezone(vm, (DAY - MINUTE).into(), None);
        },
        METHODS,
    ],
    ..Table::EMPTY
};

static ZONE_INFO_TABLE: Table = Table {
    natives: &[
        natives! {
            /// The zone with this IANA key.
            ///
            /// Differs: the zones are bundled, so they do not follow the machine's database.
            C "ZoneInfo(key)" => zone_info;
            /// The IANA key.
            Getter "key(self)" => |_: &mut Vm, rules: &Rules| Ok(if let Rules::Listed(zone) = rules { Some(zone.name()) } else { None });
        },
        METHODS,
    ],
    operators: "",
    lacks: "clear_cache from_file no_cache",
};

/// What a zone that is written in Rust knows. Offsets are in microseconds.
enum Rules {
    /// The base of a script's own subclass of `tzinfo`.
    Abstract,
    Fixed(i64, Option<Value>),
    /// The fixed zones that dateutil's parsers give, with their type.
    Parsed(i64, &'static NativeType),
    Listed(Tz),
}

/// A `tzinfo` or `None`.
#[derive(Clone)]
pub(crate) struct Zone(pub(crate) Value);

impl<'a> FromArg<'a> for Zone {
    fn from_arg(_: &mut Vm, value: &'a Value) -> Hook<Self> {
        if value.is_none() || value.downcast::<Rules>().is_some() {
            return Ok(Some(Self(value.clone())));
        }
        Err(Error::type_error(format!(
            "tzinfo argument must be None or of a tzinfo subclass, not type '{}'",
            value.type_name()
        )))
    }
}

impl Zone {
    pub(super) const NONE: Self = Self(Value::NONE);

    /// Whether both are one object, or both are absent.
    #[inline(always)]
    pub(super) fn is(&self, other: &Self) -> bool {
        match (&self.0, &other.0) {
            (Value::Object(_, a), Value::Object(_, b)) => std::rc::Rc::ptr_eq(a, b),
            (a, b) => a.is_none() && b.is_none(),
        }
    }

    /// `None` for an instance of a script's class, which may override anything.
    fn rules(&self) -> Option<&Rules> {
        (self.0.as_object()? as &dyn std::any::Any).downcast_ref()
    }

    /// The offset, if it is plainly the same at all times.
    #[inline]
    pub(super) fn fixed_offset(&self) -> Option<i64> {
        if let Rules::Fixed(offset, _) | Rules::Parsed(offset, _) = self.rules()? { Some(*offset) } else { None }
    }

    /// The entry of the database, if the zone is a `ZoneInfo`.
    #[cfg(feature = "science")]
    pub(crate) fn listed(&self) -> Option<Tz> {
        if let Some(Rules::Listed(zone)) = self.rules() { Some(*zone) } else { None }
    }

    fn ask(&self, vm: &mut Vm, method: &str, moment: Option<&Moment>) -> Result<Value> {
        if self.0.is_none() {
            return Ok(Value::NONE);
        }
        let moment = moment.cloned().map_or(Ok(Value::NONE), Value::object)?;
        vm.nested(|vm| vm.call_method(&self.0, method, &[moment]))
    }

    fn ask_span(&self, vm: &mut Vm, method: &str, moment: Option<&Moment>) -> Hook<i64> {
        let answer = self.ask(vm, method, moment)?;
        match answer.downcast::<Delta>() {
            Some(span) => checked_offset(span.0).map(Some),
            None if answer.is_none() => Ok(None),
            None => Err(Error::type_error(format!(
                "tzinfo.{method}() must return None or timedelta, not '{}'",
                answer.type_name()
            ))),
        }
    }

    #[inline]
    pub(crate) fn offset(&self, vm: &mut Vm, moment: Option<&Moment>) -> Hook<i64> {
        match self.rules() {
            Some(rules) => rules.offset(vm, moment),
            None if self.0.is_none() => Ok(None),
            None => self.ask_span(vm, "utcoffset", moment),
        }
    }

    pub(super) fn saving(&self, vm: &mut Vm, moment: Option<&Moment>) -> Hook<i64> {
        self.ask_span(vm, "dst", moment)
    }

    pub(super) fn name(&self, vm: &mut Vm, moment: Option<&Moment>) -> Result<Value> {
        let name = self.ask(vm, "tzname", moment)?;
        if name.is_none() || name.as_str().is_some() {
            return Ok(name);
        }
        Err(Error::type_error(format!("tzinfo.tzname() must return None or a string, not '{}'", name.type_name())))
    }

    /// The moment in this zone at which UTC reads `utc`.
    pub(super) fn localize(&self, vm: &mut Vm, utc: NaiveDateTime) -> Result<Moment> {
        let moment = Moment { local: utc, zone: self.clone(), fold: false };
        match self.rules() {
            Some(rules) => rules.localize(vm, &moment),
            None if self.0.is_none() => Ok(moment),
            None => super::date::moment_of(&self.ask(vm, "fromutc", Some(&moment))?),
        }
    }
}

pub(super) fn as_delta(offset: Option<i64>) -> Option<Delta> {
    offset.map(|offset| Delta(offset.into()))
}

/// Such as `+05:30`, with seconds and microseconds only if there are any.
pub(crate) fn offset_text(offset: i64, separator: &str) -> String {
    let (sign, size) = (if offset < 0 { '-' } else { '+' }, offset.abs());
    let mut text = String::with_capacity(8);
    text.push(sign);
    text.extend(digits::<2>(size / HOUR));
    text.push_str(separator);
    text.extend(digits::<2>(size / MINUTE % 60));
    text.extend((size % MINUTE != 0).then(|| format!("{separator}{:02}", size / SECOND % 60)));
    text.extend((size % SECOND != 0).then(|| format!(".{:06}", size % SECOND)));
    text
}

fn checked_offset(offset: i128) -> Result<i64> {
    if offset.abs() < DAY.into() {
        return Ok(offset as i64);
    }
    Err(Error::value_error(format!(
        "offset must be a timedelta strictly between -timedelta(hours=24) and timedelta(hours=24), not {}.",
        Delta(offset).source()
    )))
}

pub(super) fn utc(vm: &mut Vm) -> Result<Value> {
    vm.constant(std::ptr::from_ref(&TIMEZONE_TABLE).addr(), |_| Value::object_of(&TIMEZONE, Rules::Fixed(0, None)))
}

pub(crate) fn timezone(vm: &mut Vm, offset: i128, name: Option<Value>) -> Result<Value> {
    if offset == 0 && name.is_none() {
        utc(vm)
    } else {
        Value::object_of(&TIMEZONE, Rules::Fixed(checked_offset(offset)?, name))
    }
}

/// One of dateutil's fixed zones.
pub(super) fn parsed(class: &'static NativeType, offset: i64) -> Result<Zone> {
    Value::object_of(class, Rules::Parsed(checked_offset(offset.into())?, class)).map(Zone)
}

fn zone_info(vm: &mut Vm, key: &str) -> Result<Value> {
    vm.charge(TZ_VARIANTS.len() / 16)?;
    // The database lists its zones in the order of their keys.
    let index = TZ_VARIANTS.binary_search_by(|zone| zone.name().cmp(key)).map_err(|_| not_found(key))?;
    zone_object(vm, TZ_VARIANTS[index])
}

pub(crate) fn not_found(key: &str) -> Error {
    let message = Value::concatenated("No time zone found with key ", key);
    message.map_or_else(|error| error, |message| Error::with_args(&NOT_FOUND, &[message]))
}

/// Arithmetic asks whether two zones are one object, so each key has one.
pub(crate) fn zone_object(vm: &mut Vm, zone: Tz) -> Result<Value> {
    vm.constant(TZ_VARIANTS.as_ptr().addr() + zone as usize, |_| Value::object_of(&ZONE_INFO, Rules::Listed(zone)))
}

fn available(vm: &mut Vm) -> Result<std::rc::Rc<Set>> {
    vm.charge(2 * TZ_VARIANTS.len())?;
    let keys = TZ_VARIANTS.iter().map(|zone| Value::str(zone.name())).collect::<Result<Vec<_>>>()?;
    vm.new_set(false, &Value::tuple(keys)?)
}

/// The same reading in a year that the database covers and whose calendar is the same.
pub(crate) fn within_database(reading: NaiveDateTime) -> NaiveDateTime {
    if reading.year() <= LAST_LISTED_YEAR {
        return reading;
    }
    let kind = |reading: &NaiveDateTime| (reading.weekday(), is_leap(reading.year().into()));
    let mut candidates = (LAST_LISTED_YEAR - 28..=LAST_LISTED_YEAR).rev().filter_map(|year| reading.with_year(year));
    candidates.find(|candidate| kind(candidate) == kind(&reading)).unwrap_or(reading)
}

/// Where the clock skips a reading or shows it twice, the fold chooses the offset after the change.
fn listed_offset(vm: &mut Vm, zone: Tz, moment: &Moment) -> Result<TzOffset> {
    vm.charge(if moment.local.year() > LAST_LISTED_YEAR { 32 } else { 8 })?;
    let local = within_database(moment.local);
    Ok(match zone.offset_from_local_datetime(&local) {
        MappedLocalTime::Single(only) => only,
        MappedLocalTime::Ambiguous(before, after) => {
            if moment.fold {
                after
            } else {
                before
            }
        }
        MappedLocalTime::None => GapInfo::new(&local, &zone)
            .and_then(
                |gap| if moment.fold { gap.end.map(|end| *end.offset()) } else { gap.begin.map(|(_, before)| before) },
            )
            .unwrap_or_else(|| zone.offset_from_utc_datetime(&local)),
    })
}

fn microseconds(offset: TzOffset) -> i64 {
    i64::from(offset.fix().local_minus_utc()) * SECOND
}

/// With no date to go by, only a zone that has never changed has an offset.
fn listed_offset_at(vm: &mut Vm, zone: Tz, moment: Option<&Moment>) -> Hook<TzOffset> {
    if let Some(moment) = moment {
        return listed_offset(vm, zone, moment).map(Some);
    }
    let is_fixed = ["Etc/", "GMT", "Greenwich", "UCT", "UTC", "Universal", "Zulu"]
        .iter()
        .any(|start| zone.name().starts_with(start));
    is_fixed.then(|| listed_offset(vm, zone, &Moment::naive(NaiveDateTime::default()))).transpose()
}

fn unimplemented(method: &str) -> Error {
    Error::new(&exceptions::NOT_IMPLEMENTED_ERROR, format!("a tzinfo subclass must implement {method}()"))
}

impl Rules {
    fn offset(&self, vm: &mut Vm, moment: Option<&Moment>) -> Hook<i64> {
        match self {
            Self::Abstract => Err(unimplemented("utcoffset")),
            Self::Fixed(offset, _) | Self::Parsed(offset, _) => Ok(Some(*offset)),
            Self::Listed(zone) => Ok(listed_offset_at(vm, *zone, moment)?.map(microseconds)),
        }
    }

    fn saving(&self, vm: &mut Vm, moment: Option<&Moment>) -> Hook<i64> {
        match self {
            Self::Abstract => Err(unimplemented("dst")),
            Self::Fixed(..) => Ok(None),
            Self::Parsed(..) => Ok(Some(0)),
            Self::Listed(zone) => {
                Ok(listed_offset_at(vm, *zone, moment)?.map(|offset| offset.dst_offset().num_seconds() * SECOND))
            }
        }
    }

    fn name(&self, vm: &mut Vm, moment: Option<&Moment>) -> Hook<Value> {
        vm.charge(4)?;
        match self {
            Self::Abstract => Err(unimplemented("tzname")),
            Self::Fixed(_, Some(name)) => Ok(Some(name.clone())),
            Self::Fixed(0, _) | Self::Parsed(0, _) => Value::str("UTC").map(Some),
            Self::Fixed(offset, _) => Value::concatenated("UTC", &offset_text(*offset, ":")).map(Some),
            Self::Parsed(..) => Ok(None),
            Self::Listed(zone) => {
                listed_offset_at(vm, *zone, moment)?.map(|offset| Value::str(&offset.to_string())).transpose()
            }
        }
    }

    /// `utc` has this zone, and reads what UTC does.
    fn localize(&self, vm: &mut Vm, utc: &Moment) -> Result<Moment> {
        match self {
            Self::Fixed(offset, _) | Self::Parsed(offset, _) => utc.plus((*offset).into()),
            Self::Listed(zone) => {
                vm.charge(8)?;
                let offset = microseconds(zone.offset_from_utc_datetime(&within_database(utc.local)));
                let local = utc.plus(offset.into())?;
                Ok(Moment { fold: microseconds(listed_offset(vm, *zone, &local)?) != offset, ..local })
            }
            Self::Abstract => {
                let required = |span: Option<i64>, method| {
                    span.ok_or_else(|| Error::value_error(format!("fromutc: non-None {method}() result required")))
                };
                let standard =
                    required(utc.offset(vm)?, "utcoffset")? - required(utc.zone.saving(vm, Some(utc))?, "dst")?;
                let local = utc.plus(standard.into())?;
                local.plus(required(local.zone.saving(vm, Some(&local))?, "dst")?.into())
            }
        }
    }
}

impl Object for Rules {
    fn class() -> &'static NativeType {
        &TZINFO
    }

    fn has_unstamped_state() -> bool {
        false
    }

    fn type_name(&self) -> Option<&str> {
        match self {
            Self::Fixed(..) => Some("datetime.timezone"),
            Self::Listed(_) => Some("zoneinfo.ZoneInfo"),
            Self::Abstract | Self::Parsed(..) => None,
        }
    }

    fn repr(&self, vm: &mut Vm, _: &Value, out: &mut TextBuffer) -> Hook<()> {
        vm.charge(6)?;
        match self {
            Self::Abstract => return Ok(None),
            Self::Fixed(0, None) => out.push_str("datetime.timezone.utc")?,
            Self::Fixed(offset, None) => write!(out, "datetime.timezone({})", Delta((*offset).into()).source())?,
            Self::Fixed(offset, Some(name)) => {
                write!(out, "datetime.timezone({}, {})", Delta((*offset).into()).source(), &*vm.repr(name)?)?
            }
            Self::Parsed(0, class) => write!(out, "{}()", class.name)?,
            Self::Parsed(offset, _) => write!(out, "tzoffset(None, {})", offset / SECOND)?,
            Self::Listed(zone) => write!(out, "zoneinfo.ZoneInfo(key='{}')", zone.name())?,
        }
        Ok(Some(()))
    }

    fn text(&self, vm: &mut Vm, _: &Value, out: &mut TextBuffer) -> Hook<()> {
        match self {
            Self::Fixed(..) => self.name(vm, None)?.map(|name| vm.write_text(out, &name)).transpose(),
            Self::Listed(zone) => Ok(Some(out.push_str(zone.name())?)),
            Self::Abstract | Self::Parsed(..) => Ok(None),
        }
    }

    fn hash(&self, vm: &mut Vm, this: &Value) -> Hook<i64> {
        match self {
            Self::Fixed(offset, _) => Delta((*offset).into()).hash(vm, this),
            Self::Parsed(..) => Err(Vm::unhashable(this)),
            Self::Abstract | Self::Listed(_) => Ok(None),
        }
    }

    fn compare(&self, _: &mut Vm, _: &Value, op: Comparison, other: &Value) -> Hook<Value> {
        Ok(match (self, other.downcast()) {
            (Self::Fixed(a, _), Some(Self::Fixed(b, _))) | (Self::Parsed(a, _), Some(Self::Parsed(b, _))) => {
                op.of_equality(a == b)
            }
            _ => None,
        })
    }
}

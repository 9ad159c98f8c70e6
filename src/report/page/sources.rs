//! The records that the page can show, bounded in size and in the work that listing takes.

use std::io;

use indexmap::IndexMap;
use serde::Serialize;

use crate::origin::{Lister, Origin};
use crate::report::{Citations, Json};

const RECORDS_PER_PLACE: usize = 1000;
/// Once the places have listed this many records, each further one lists only a few.
const MAX_LISTED: usize = 200_000;
const FEW_RECORDS: usize = 10;
const MAX_WORK: usize = 1 << 24;
/// Past this much, records are named without their content. Past twice as much, they are only counted.
const MAX_BYTES: usize = 4 << 20;
const MAX_RECORD_BYTES: usize = 16 << 10;

#[derive(Serialize)]
struct Place {
    count: usize,
    /// Positions in the page's records.
    records: Vec<usize>,
}

#[derive(Serialize)]
struct Record {
    name: String,
    label: Option<String>,
    /// As text, since JavaScript would round large integers and reorder keys.
    json: Option<String>,
}

pub(super) struct Sources<'a> {
    citations: &'a Citations,
    lister: Lister<'a>,
    places: IndexMap<Vec<Origin>, Place>,
    records: IndexMap<u32, Record>,
    counted: usize,
    listed: usize,
    bytes: usize,
}

impl<'a> Sources<'a> {
    pub(super) fn new(citations: &'a Citations) -> Self {
        let (lister, places, records) = (Lister::new(&citations.unions), IndexMap::new(), IndexMap::new());
        Self { citations, lister, places, records, counted: 0, listed: 0, bytes: 0 }
    }

    /// The number of the place that cites `roots`, unless listing has taken too much work already.
    pub(super) fn add(&mut self, roots: &[Origin]) -> Option<usize> {
        if let known @ Some(_) = self.places.get_index_of(roots) {
            return known;
        } else if self.lister.visited() + self.counted > MAX_WORK {
            return None;
        }
        let numbers = self.citations.inputs.numbers(&mut self.lister, roots);
        let most = if self.listed < MAX_LISTED { RECORDS_PER_PLACE } else { FEW_RECORDS };
        let records: Vec<_> = numbers.iter().take(most).map_while(|&number| self.record(number)).collect();
        (self.counted, self.listed) = (self.counted + numbers.len(), self.listed + records.len());
        Some(self.places.insert_full(roots.into(), Place { count: numbers.len(), records }).0)
    }

    fn record(&mut self, number: u32) -> Option<usize> {
        if let known @ Some(_) = self.records.get_index_of(&number) {
            return known;
        }
        let cited = self.citations.inputs.record(number).filter(|_| self.bytes < 2 * MAX_BYTES)?;
        let json = (self.bytes < MAX_BYTES).then(|| beginning(&cited.json()));
        let record = Record { name: cited.to_string(), label: cited.label(), json };
        self.bytes += 100 + record.name.len() + record.json.as_ref().map_or(0, String::len);
        Some(self.records.insert_full(number, record).0)
    }

    pub(super) fn to_json(&self) -> String {
        let parts = (Vec::from_iter(self.places.values()), Vec::from_iter(self.records.values()));
        serde_json::to_string(&parts).unwrap_or_default()
    }
}

fn beginning(json: &Json) -> String {
    let mut room = io::Cursor::new([0; MAX_RECORD_BYTES]);
    let is_whole = serde_json::to_writer_pretty(&mut room, json).is_ok();
    let written = String::from_utf8_lossy(&room.get_ref()[..room.position() as usize]);
    format!("{written}{}", if is_whole { "" } else { "\n… (cut short)" })
}

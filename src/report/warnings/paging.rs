//! Responses that say they are one page of more.

use crate::report::citations::{Input, Inputs};
use crate::report::places::{ENTRIES_SEARCHED, Found};
use crate::report::wording::{counted, field, number};
use crate::response::Node;

// Keys are compared in lower case, with only their letters.
const MORE_IF_TRUE: &str = "hasmore hasnext hasnextpage hasmorepages hasmoreresults more moreresults morerecords moreitems \
    moreitemsincollection istruncated truncated incompleteresults";
const MORE_IF_FALSE: &str = "done islast islastpage last lastpage endofstream";
const NEXT: &str = "next nexturl nextlink nextpage nextpageurl nextpageuri nextpagelink nextpagetoken nexttoken nextcursor \
    nextmarker nextoffset nextrecordsurl odatanextlink continuationtoken nextcontinuationtoken lastevaluatedkey";
const TOTAL: &str = "total totalsize totalcount totalresults totalrecords totalitems totalelements totalentries totalrows \
    totalhits odatacount count numfound";
const PAGES: &str = "totalpages pagecount numpages lastpage pages";
const PAGE: &str = "page currentpage pagenumber";
/// The objects that APIs keep such keys in. In any other, `total` or `next` is likely to be data.
const HOLDERS: &str =
    "meta metadata paging pagination page pageinfo links cursor cursors responsemetadata info resultinfo summary";
/// With one of these beside it, a bare `total` or `count` is a number of records.
const POSITION: &str = "startat maxresults offset limit page perpage pagesize skip start next previous";
/// A list under one of these is the payload, not the lines of a document that has a total of its own.
const PAYLOADS: &str = "records data results result value values rows issues hits entries docs";

pub(super) fn is_word_for_records(key: &str) -> bool {
    is_one_of(key, PAYLOADS) || key == "items"
}

fn is_one_of(key: &str, names: &str) -> bool {
    let letters = || key.bytes().filter(u8::is_ascii_alphabetic).map(|byte| byte.to_ascii_lowercase());
    key.len() <= 32 && names.split_ascii_whitespace().any(|name| letters().eq(name.bytes()))
}

/// What an envelope says of its list.
struct Page<'a> {
    path: Vec<&'a str>,
    len: usize,
    total: Option<usize>,
    /// What shows that more follows.
    sign: Option<String>,
}

impl<'a> Page<'a> {
    fn of(input: &'a Input) -> Option<Self> {
        let root = Found::root(&input.response.0);
        let (path, list) = root.record_list()?;
        let is_relevant = |keys: &[&str]| {
            let shared = keys.iter().zip(&path).take_while(|(own, list)| own == list).count();
            keys[shared..].iter().all(|key| is_one_of(key, HOLDERS))
        };
        let objects = root.nested_objects().into_iter().filter(|(keys, _)| is_relevant(keys));
        let entries: Vec<_> = objects
            .flat_map(|(keys, object)| {
                object.entries().take(ENTRIES_SEARCHED).map(move |(key, value)| {
                    (key, value, keys.last().is_some_and(|holder| is_one_of(holder, HOLDERS) && *holder != "summary"))
                })
            })
            .collect();
        let integer = |names| {
            entries
                .iter()
                .find(|(key, value, _)| value.is_integer() && is_one_of(key, names))
                .and_then(|(_, value, _)| value.number())
        };
        let is_listing = path.last().is_some_and(|key| is_one_of(key, PAYLOADS))
            || entries.iter().any(|(key, ..)| is_one_of(key, POSITION));
        let total = entries.iter().find(|(key, value, is_held)| {
            value.is_integer()
                && is_one_of(key, TOTAL)
                && (is_listing || *is_held || !is_one_of(key, "total count totalitems"))
        });
        let sign = entries.iter().find_map(|&(key, value, _)| match value.node {
            Node::Bool(flag) if is_one_of(key, if flag { MORE_IF_TRUE } else { MORE_IF_FALSE }) => {
                Some(format!("{} is {flag}", field(key)))
            }
            Node::Null | Node::Bool(_) | Node::Int(0) => None,
            _ if is_one_of(key, NEXT) && value.text() != Some("") => Some(format!("it has a {} field", field(key))),
            Node::Array(_) if is_one_of(key, "links link") => {
                let is_next = |link: Found| link.children().take(8).any(|member| member.text() == Some("next"));
                value.children().take(8).any(is_next).then(|| "it has a next link".into())
            }
            _ => None,
        });
        // A cursor may be given on the last page too, so a plain "no more" overrules it.
        let is_last = entries.iter().any(|&(key, value, _)| matches!(value.node, Node::Bool(flag) if is_one_of(key, if flag { "done islast islastpage last endofstream" } else { "hasmore hasnext hasnextpage" })));
        let by_pages = integer(PAGES)
            .filter(|&pages| pages > integer(PAGE).unwrap_or(1.0).max(1.0))
            .map(|pages| format!("it has {pages} pages"));
        Some(Self {
            path,
            len: list.children().len(),
            total: total.and_then(|(_, value, _)| value.number()).map(|total| total as usize),
            sign: sign.or(by_pages).filter(|_| !is_last),
        })
    }
}

/// A message for each list that was read and is incomplete. Responses of one form, and pages from one function, are taken together.
pub(super) fn partial_pages(inputs: &Inputs, is_used: impl Fn(usize) -> bool) -> impl Iterator<Item = (usize, String)> {
    let mut series: Vec<(&str, Vec<(usize, Page)>)> = Vec::new();
    for (position, input) in inputs.0.iter().enumerate().filter(|(_, input)| input.was_list_read) {
        let (Some(page), stem) =
            (Page::of(input), input.name.trim_end_matches(|c: char| c.is_ascii_digit() || "_#".contains(c)))
        else {
            continue;
        };
        let is_same = |(known, pages): &&mut (&str, Vec<(usize, Page)>)| {
            *known == stem && pages[0].1.path == page.path && pages[0].1.total == page.total
        };
        match series.iter_mut().rev().take(16).find(is_same) {
            Some((_, pages)) => pages.push((position, page)),
            None => series.push((stem, vec![(position, page)])),
        }
    }
    series.into_iter().filter_map(move |(stem, pages)| {
        let (position, last) = pages.last().filter(|_| pages.iter().any(|(position, _)| is_used(*position)))?;
        let held: usize = pages.iter().map(|(_, page)| page.len).sum();
        let amount = match last.total {
            Some(total) if total > held => format!("{} of {} records", number(held), number(total)),
            Some(total) if total == held && pages.len() > 1 => return None,
            _ if pages.iter().all(|(_, page)| page.sign.is_some()) => counted(held as u64, "records"),
            _ => return None,
        };
        let name = if pages.len() == 1 { &inputs.0[*position].name } else { stem };
        let sign = last.sign.as_ref().map_or(String::new(), |sign| format!(", and {sign}"));
        Some((*position, format!("{name} is only part of the data: it holds {amount}{sign}. Fetch the other pages, or say that the answer is partial.")))
    })
}

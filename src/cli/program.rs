//! What a program has declared, without its game's type, and the help that follows from it.

use std::fmt::Write;
use std::time::Duration;

use clap::Command;

use super::algorithm::{Algorithm, COUNT, SearchMode, Spec};
use super::args::{Verb, arguments};
use super::flags::CustomFlag;

use crate::inspect::rules::GameInfo;

/// A search that the program offers.
#[derive(Clone, Copy, Debug)]
pub(super) struct Offer {
    /// The index in `searches`.
    pub(super) search: usize,
    /// Whether it is memoized unless the user says otherwise.
    pub(super) memo: bool,
}

pub(super) struct Program {
    pub(super) name: String,
    pub(super) about: String,
    /// The input format, and an instance.
    pub(super) input: (&'static str, &'static str),
    pub(super) info: GameInfo,
    pub(super) searches: Vec<Spec>,
    /// The first offer is the default search.
    pub(super) offers: Vec<Offer>,
    pub(super) flags: Vec<CustomFlag>,
    /// The time for an instance of a game that is too large to solve, unless the user sets a limit.
    pub(super) default_time: Option<Duration>,
}

impl Program {
    pub(super) fn new(name: &str, input: (&'static str, &'static str), info: GameInfo) -> Self {
        let (searches, offers, flags, default_time) = Default::default();
        Self {
            name: name.into(),
            about: String::new(),
            input,
            info,
            searches,
            offers,
            flags,
            default_time,
        }
    }

    /// Records that a search can run in `mode`, and returns its index. A custom search is always
    /// a new one, whatever its name.
    pub(super) fn register(&mut self, search: &Spec, mode: SearchMode) -> usize {
        let is_same =
            |known: &Spec| known.name == search.name && !known.is_custom && !search.is_custom;
        let index = self.searches.iter().position(is_same).unwrap_or_else(|| {
            self.searches.push(search.clone());
            self.searches.len() - 1
        });
        let spec = &mut self.searches[index];
        match mode.variant {
            Some(option) => spec.options.push(option),
            None if mode.memo => spec.memoized = true,
            None => spec.plain = true,
        }
        index
    }

    /// Finds a search by name, if the game's traits allow it. A later search hides an earlier one.
    pub(super) fn find(&self, name: &str, memo: bool) -> Option<Offer> {
        let search = self.searches.iter().rposition(|spec| spec.name == name)?;
        let Spec { plain, memoized, .. } = self.searches[search];
        (plain || memoized).then_some(Offer { search, memo: memoized && (memo || !plain) })
    }

    pub(super) fn declare(&mut self, flag: CustomFlag) {
        self.flags.retain(|known| known.name != flag.name);
        self.flags.push(flag);
    }

    /// Offers the default searches, if the program has offered none.
    pub(super) fn offer_defaults(&mut self) {
        if self.offers.is_empty() {
            let specs =
                self.searches.iter().filter(|spec| spec.name != COUNT && !self.is_on_request(spec));
            let names = specs.map(|spec| &spec.name);
            self.offers = names.filter_map(|name| self.find(name, true)).collect();
        }
    }

    /// Whether a search runs only when it is asked for, as `Mcts` does in a two-player game.
    pub(super) fn is_on_request(&self, spec: &Spec) -> bool {
        spec.gives_one_move && !self.info.is_general()
    }

    pub(super) fn spec(&self, offer: Offer) -> &Spec {
        &self.searches[offer.search]
    }

    pub(super) fn offered(&self) -> impl Iterator<Item = &Spec> {
        self.offers.iter().map(|&offer| self.spec(offer))
    }

    /// The offer behind the verb `count`. It is offered and memoized if `Dfs` is.
    pub(super) fn counting(&self) -> Option<Offer> {
        let dfs = self
            .offers
            .iter()
            .find(|&&offer| self.spec(offer).name == Algorithm::Dfs.spec().name)?;
        self.find(COUNT, dfs.memo)
    }

    pub(super) fn command(&self) -> Command {
        let mut verbs = String::from("Verbs:");
        for &verb in Verb::ALL {
            if (verb != Verb::Count || self.counting().is_some())
                && (verb != Verb::Perft || !self.info.is_general())
            {
                let _ = write!(verbs, "\n  {:<9}{}", verb.name(), verb.help());
            }
        }
        let indented = |text: &str| text.trim_end().replace('\n', "\n  ");
        let (name, format, example) = (&self.name, indented(self.input.0), indented(self.input.1));
        let searches: Vec<_> = self.offered().map(|spec| spec.name.clone()).collect();
        let is_useless = |option: &str| match option {
            "memo" | "no-memo" => !self.offered().any(|spec| spec.memoized),
            "checkpoint-every" => !self.offered().any(|spec| spec.takes("checkpoint")),
            "count" => self.counting().is_none(),
            "side" => self.info.players < 2,
            "no-bound" | "simulations" | "width" | "top" | "dominance" | "each-move"
            | "checkpoint" | "mpi" => !self.offered().any(|spec| spec.takes(option)),
            _ => false,
        };
        let is_plain =
            |offer: &&Offer| !offer.memo && self.spec(**offer).plain && self.spec(**offer).memoized;
        let plain: Vec<_> =
            self.offers.iter().filter(is_plain).map(|&offer| &*self.spec(offer).name).collect();
        let tables = if plain.is_empty() {
            String::new()
        } else {
            format!(" Only with --memo is there a table for {}.", plain.join(", "))
        };
        let command = Command::new(name)
            .args(arguments())
            .about(&self.about)
            .override_usage(format!("{name} [VERB] [FILE] [OPTIONS]\n\n{verbs}"))
            .mut_args(|arg| match arg.get_long() {
                Some("search") => arg.value_parser(searches.clone()),
                Some(option) if is_useless(option) => arg.hide(true),
                _ => arg,
            })
            .after_help(format!(
                "The default is --search {}{}.{tables} Without FILE, standard input is read.\n\n\
                 Input, which may hold many instances:\n  {format}\n\nExample:\n  {example}\n\n\
                 Exit status: 0 done and proven, 1 bad input or a fault, 2 bad usage, 3 stopped.",
                searches[0],
                if self.offers[0].memo { " --memo" } else { "" },
            ));
        self.flags.iter().fold(command, |command, flag| flag.add_to(command))
    }
}

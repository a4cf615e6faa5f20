//! What a program has declared, without its game's type, and the help that follows from it.

use std::fmt::Write;

use clap::{Command, CommandFactory, ValueEnum};

use super::args::{Args, Verb};
use super::flags::OwnFlag;
use super::registry::{Algorithm, COUNT, Spec};
use crate::inspect::kind::Nature;

/// A search that the program offers.
#[derive(Clone, Copy, Debug)]
pub(super) struct Offer {
    /// Its place in `searches`.
    pub(super) search: usize,
    /// Whether it is memoized unless the user says otherwise.
    pub(super) memo: bool,
}

pub(super) struct Program {
    pub(super) name: String,
    pub(super) about: String,
    /// The input format, and an instance.
    pub(super) input: (&'static str, &'static str),
    pub(super) nature: Nature,
    pub(super) searches: Vec<Spec>,
    /// The first is the default. With none, every search that the game's traits allow is offered.
    pub(super) offers: Vec<Offer>,
    pub(super) flags: Vec<OwnFlag>,
}

impl Program {
    /// The search of this name, if the game's traits allow it. A later one hides an earlier.
    pub(super) fn find(&self, name: &str, memo: bool) -> Option<Offer> {
        let search = self.searches.iter().rposition(|spec| spec.name == name)?;
        let Spec { plain, memoized, .. } = self.searches[search];
        (plain || memoized).then_some(Offer { search, memo: memoized && (memo || !plain) })
    }

    pub(super) fn offer(&mut self, name: &str, memo: bool) {
        self.offers.extend(self.find(name, memo));
    }

    pub(super) fn declare(&mut self, mut flag: OwnFlag) {
        flag.name = flag.name.trim_start_matches('-').into();
        self.flags.retain(|known| known.name != flag.name);
        self.flags.push(flag);
    }

    pub(super) fn settle_offers(&mut self) {
        if self.offers.is_empty() {
            let specs =
                self.searches.iter().filter(|spec| spec.name != COUNT && !self.is_on_request(spec));
            let names = specs.map(|spec| &spec.name);
            self.offers = names.filter_map(|name| self.find(name, true)).collect();
        }
    }

    /// Whether a search is left out of the defaults: `Mcts` is, for a two-player game.
    pub(super) fn is_on_request(&self, spec: &Spec) -> bool {
        spec.advises && !self.nature.is_general
    }

    pub(super) fn is_keyed(&self) -> bool {
        self.searches.iter().any(|spec| spec.memoized)
    }

    /// Whether some search of the game takes this option, offered or not.
    pub(super) fn takes(&self, option: &str) -> bool {
        self.searches.iter().any(|spec| spec.options.contains(&option))
    }

    pub(super) fn spec(&self, offer: Offer) -> &Spec {
        &self.searches[offer.search]
    }

    pub(super) fn offered(&self) -> impl Iterator<Item = &Spec> {
        self.offers.iter().map(|&offer| self.spec(offer))
    }

    /// Counting, which follows `Dfs` in whether it is offered and memoized.
    pub(super) fn counting(&self) -> Option<Offer> {
        let dfs = self
            .offers
            .iter()
            .find(|&&offer| self.spec(offer).name == Algorithm::Dfs.spec().name)?;
        self.find(COUNT, dfs.memo)
    }

    pub(super) fn command(&self) -> Command {
        let mut verbs = String::from("Verbs:");
        for &verb in Verb::value_variants() {
            if (verb != Verb::Count || self.counting().is_some())
                && (verb != Verb::Perft || !self.nature.is_general)
            {
                let _ = write!(verbs, "\n  {:<9}{}", verb.name(), verb.help());
            }
        }
        let indented = |text: &str| text.trim_end().replace('\n', "\n  ");
        let (name, format, example) = (&self.name, indented(self.input.0), indented(self.input.1));
        let searches: Vec<_> = self.offered().map(|spec| spec.name.to_string()).collect();
        let is_useless = |option: &str| match option {
            "memo" | "no-memo" => !self.offered().any(|spec| spec.memoized),
            "checkpoint-every" => !self.offered().any(|spec| spec.options.contains(&"checkpoint")),
            "count" => self.counting().is_none(),
            "side" => self.nature.players < 2,
            "no-bound" | "simulations" | "width" | "top" | "dominance" | "each-move"
            | "checkpoint" | "mpi" => !self.offered().any(|spec| spec.options.contains(&option)),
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
        let command = Args::command()
            .name(name)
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

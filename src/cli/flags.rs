//! The flags that a program declares for itself.

use clap::{Arg, ArgAction, ArgMatches, Command};

pub(super) struct CustomFlag {
    pub(super) name: String,
    /// What `--help` calls its value, if it takes one.
    value: Option<String>,
    help: String,
}

impl CustomFlag {
    pub(super) fn new(name: &str, value: Option<&str>, help: &str) -> Self {
        let name = name.trim_start_matches('-').into();
        Self { name, value: value.map(str::to_owned), help: help.into() }
    }

    fn id(&self) -> String {
        format!("own {}", self.name)
    }

    /// Adds the flag. A built-in option of the same name is renamed and hidden, so that a later
    /// release cannot break a program by adding one.
    pub(super) fn add_to(&self, command: Command) -> Command {
        let arg = Arg::new(self.id()).long(&self.name).help(&self.help);
        let arg = match &self.value {
            Some(value) => arg.value_name(value).allow_negative_numbers(true),
            None => arg.action(ArgAction::Set).num_args(0).default_missing_value(""),
        };
        let mut new_name = format!("gametree-{}", self.name);
        while command.get_arguments().any(|other| other.get_long() == Some(&new_name)) {
            new_name.insert_str(0, "gametree-");
        }
        let rename = |other: Arg| match other.get_long() {
            Some(long) if long == self.name => other.long(&new_name).hide(true),
            _ => other,
        };
        let command = command.mut_args(rename).arg(arg);
        if self.name != "help" {
            return command;
        }
        // Clap adds its `--help` too late for the renaming, so only `-h` is kept.
        let short_help = Arg::new("help").short('h').action(ArgAction::Help).help("Print help");
        command.disable_help_flag(true).arg(short_help)
    }
}

/// The name and the value of each flag that was given.
#[derive(Clone, Debug, Default)]
pub(super) struct Flags(Vec<(String, String)>);

impl Flags {
    pub(super) fn given(declared: &[CustomFlag], matches: &ArgMatches) -> Self {
        let value = |flag: &CustomFlag| matches.try_get_one::<String>(&flag.id()).ok()?.cloned();
        Self(declared.iter().filter_map(|flag| Some((flag.name.clone(), value(flag)?))).collect())
    }

    pub(super) fn get(&self, name: &str) -> Option<&str> {
        self.0.iter().find(|(known, _)| known == name).map(|(_, value)| value.as_str())
    }

    /// The flags as the user would type them.
    pub(super) fn words(&self) -> impl Iterator<Item = String> {
        self.0.iter().map(|(name, value)| format!("--{name} {value}").trim_end().to_owned())
    }

    pub(super) fn set(&mut self, name: &str, value: Option<&str>) {
        self.0.retain(|(known, _)| known != name);
        self.0.extend(value.map(|value| (name.into(), value.into())));
    }
}

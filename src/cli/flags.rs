//! The flags that a program declares for itself.

use clap::{Arg, ArgAction, ArgMatches, Command};

pub(super) struct OwnFlag {
    pub(super) name: String,
    /// What `--help` calls its value, if it takes one.
    pub(super) value: Option<String>,
    pub(super) help: String,
}

impl OwnFlag {
    fn id(&self) -> String {
        format!("own {}", self.name)
    }

    /// It takes the name from a built-in option, so that one added later breaks no program.
    pub(super) fn add_to(&self, command: Command) -> Command {
        let arg = Arg::new(self.id()).long(&self.name).help(&self.help);
        let arg = match &self.value {
            Some(value) => arg.value_name(value).allow_negative_numbers(true),
            None => arg.action(ArgAction::Set).num_args(0).default_missing_value(""),
        };
        let yield_name = |other: Arg| match other.get_long() {
            Some(long) if long == self.name => {
                other.long(format!("gametree-{}", self.name)).hide(true)
            }
            _ => other,
        };
        command.mut_args(yield_name).arg(arg)
    }
}

/// The name and the value of each flag that was given.
#[derive(Clone, Debug, Default)]
pub(super) struct Flags(Vec<(String, String)>);

impl Flags {
    pub(super) fn given(declared: &[OwnFlag], matches: &ArgMatches) -> Self {
        let value = |flag: &OwnFlag| matches.try_get_one::<String>(&flag.id()).ok()?.cloned();
        Self(declared.iter().filter_map(|flag| Some((flag.name.clone(), value(flag)?))).collect())
    }

    pub(super) fn get(&self, name: &str) -> Option<&str> {
        self.0.iter().find(|(known, _)| known == name).map(|(_, value)| value.as_str())
    }

    /// As they would be typed.
    pub(super) fn words(&self) -> impl Iterator<Item = String> {
        self.0.iter().map(|(name, value)| format!("--{name} {value}").trim_end().to_owned())
    }

    pub(super) fn set(&mut self, name: &str, value: Option<&str>) {
        self.0.retain(|(known, _)| known != name);
        self.0.extend(value.map(|value| (name.into(), value.into())));
    }
}

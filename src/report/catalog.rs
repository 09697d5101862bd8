//! What `list` shows: the problems, and a problem's generators.

use std::io::{self, Write};
use std::sync::Arc;

use anyhow::Result;
use caseforge_generators::spec_fields;
use serde::Serialize;

use super::terminal::{BOLD, safe, table};
use crate::diagnostic::shown;
use crate::problem::plan::SPEC_GENERATOR;
use crate::problem::{BUILT_IN, Problem};
use crate::run::Context;

#[derive(Serialize)]
pub(crate) struct BuiltIns {
    problems: Vec<Aliased>,
}

#[derive(Serialize)]
struct Aliased {
    alias: &'static str,
    #[serde(flatten)]
    problem: Heading,
}

#[derive(Serialize)]
struct Heading {
    name: String,
    title: String,
    time_limit_ms: u128,
    memory_limit_kib: u64,
    #[serde(skip)]
    limits: String,
}

#[derive(Serialize)]
pub(crate) struct Description {
    #[serde(flatten)]
    heading: Heading,
    generators: Vec<GeneratorRow>,
    /// What the `spec` generator can steer.
    fields: Vec<Field>,
}

#[derive(Serialize)]
struct Field {
    name: String,
    r#type: String,
    allowed: String,
    shapes: Vec<&'static str>,
    relations: Vec<&'static str>,
    sources: Vec<String>,
    options: Vec<&'static str>,
}

#[derive(Serialize)]
struct GeneratorRow {
    name: &'static str,
    about: &'static str,
    parameters: Vec<Parameter>,
}

#[derive(Serialize)]
struct Parameter {
    name: &'static str,
    r#type: &'static str,
    allowed: String,
    default: &'static str,
    about: &'static str,
}

impl Heading {
    fn of(problem: &Problem) -> Self {
        Self {
            name: shown(problem.id()),
            title: problem.title().into(),
            time_limit_ms: problem.time_limit().0.as_millis(),
            memory_limit_kib: problem.memory_limit().0 / 1024,
            limits: format!("{}, {}", problem.time_limit(), problem.memory_limit()),
        }
    }
}

impl BuiltIns {
    pub(crate) fn load(context: &Arc<Context>) -> Result<Self> {
        let problems = BUILT_IN.iter().map(|built_in| {
            let problem = Heading::of(&Problem::built_in(built_in, context)?);
            Ok(Aliased { alias: built_in.alias, problem })
        });
        Ok(Self { problems: problems.collect::<Result<_>>()? })
    }

    pub(crate) fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let rows = self.problems.iter().map(|Aliased { alias, problem }| {
            [&problem.name, *alias, &problem.title, &problem.limits].map(String::from)
        });
        table(out, "", ["problem", "alias", "title", "limits"], rows)
    }
}

impl Description {
    pub(crate) fn of(problem: &Problem) -> Self {
        let parameter = |parameter: &caseforge_generators::Parameter| Parameter {
            name: parameter.name,
            r#type: parameter.type_name(),
            allowed: parameter.allowed(),
            default: parameter.default,
            about: parameter.about,
        };
        let generators = problem.families.iter().map(|family| GeneratorRow {
            name: family.name,
            about: family.about,
            parameters: family.parameters.iter().map(parameter).collect(),
        });
        let fields = problem.spec().map(|spec| spec_fields(spec)).unwrap_or_default().into_iter();
        let fields: Vec<_> = fields
            .map(|field| Field {
                name: field.name,
                r#type: field.kind,
                allowed: field.allowed,
                shapes: field.shapes,
                relations: field.relations,
                sources: field.sources,
                options: field.options,
            })
            .collect();
        Self { heading: Heading::of(problem), generators: generators.collect(), fields }
    }

    pub(crate) fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let Heading { name, title, limits, .. } = &self.heading;
        writeln!(out, "{BOLD}{name}{BOLD:#}: {} ({limits})", safe(title))?;
        for generator in &self.generators {
            writeln!(out, "\n{BOLD}{}{BOLD:#}: {}", generator.name, generator.about)?;
            let rows = generator.parameters.iter().map(|parameter| {
                let Parameter { name, r#type, allowed, default, about } = parameter;
                [*name, r#type, allowed, default, about].map(String::from)
            });
            table(out, "  ", ["key", "type", "allowed", "default", ""], rows)?;
        }
        if !self.fields.is_empty() {
            writeln!(
                out,
                "\n{BOLD}{SPEC_GENERATOR}{BOLD:#}: any input that input.spec allows, steered by its fields"
            )?;
            let rows = self
                .fields
                .iter()
                .map(|field| [&field.name, &field.r#type, &field.allowed].map(|text| safe(text)));
            table(out, "  ", ["key", "type", "allowed"], rows)?;
            for Field { name, shapes, relations, sources, options, .. } in &self.fields {
                if !shapes.is_empty() {
                    writeln!(out, "\n  shapes of {name}: {}", shapes.join(" "))?;
                }
                if let (Some(relation), Some(source)) = (relations.first(), sources.first()) {
                    let (all, from) = (relations.join(" "), sources.join(", "));
                    writeln!(out, "  {name} from {from}, as in {name}={relation}:{source}: {all}")?;
                }
                if !options.is_empty() {
                    writeln!(
                        out,
                        "  options of {name}: {name}.{}",
                        options.join(&format!(" {name}."))
                    )?;
                }
            }
            writeln!(out, "\n  options of the recipe: .cap .size .seed .answer .exhaust .repair")?;
        }
        writeln!(
            out,
            "\nA number may be a value, a range such as 5..10, `min` or `max`; n={{2,10}} makes a case of each."
        )
    }
}

//! Finds what a Java file must be called, and which of its classes to start.

use super::Syntax;
use super::tokens::{self, Class};

/// A longer class name cannot be a file's, which javac can say itself.
const LONGEST_NAME: usize = 240;

#[derive(Debug)]
pub(super) struct JavaNames {
    /// The file's name without `.java`.
    pub(super) file: String,
    /// As `java` takes it: `package.Outer$Inner`.
    pub(super) class: String,
}

impl Default for JavaNames {
    fn default() -> Self {
        Self { file: "Main".into(), class: "Main".into() }
    }
}

pub(super) fn names(text: &str) -> JavaNames {
    let tokens =
        tokens::split(text, Syntax::Java).into_iter().filter(|it| it.class != Class::Quoted);
    let tokens: Vec<_> = tokens.map(|token| &text[token.span]).collect();
    let mut package = String::new();
    let mut public = None;
    // For each open brace, the class whose body it opens.
    let mut scopes: Vec<Option<&str>> = Vec::new();
    let mut declared = None;
    let mut main: Option<(_, String)> = None;
    let (mut is_public, mut is_static) = (false, false);
    let mut parentheses = 0_usize;
    for at in 0..tokens.len() {
        match &tokens[at..] {
            ["(", ..] => parentheses += 1,
            [")", ..] => parentheses = parentheses.saturating_sub(1),
            // Arguments, an annotation's too, may hold braces but declare no member.
            _ if parentheses > 0 => {}
            ["package", rest @ ..] if package.is_empty() => {
                package.extend(rest.iter().copied().take_while(|&it| it == "." || is_name(it)));
                package.push('.');
            }
            ["public", ..] => is_public = true,
            ["static", ..] => is_static = true,
            ["class" | "interface" | "enum", name, ..] | ["record", name, "(" | "<", ..]
                if is_name(name) && (at == 0 || tokens[at - 1] != ".") =>
            {
                declared = Some(*name);
                if is_public && scopes.is_empty() {
                    public.get_or_insert(*name);
                }
            }
            ["void", "main", "(", rest @ ..] if (1..=16).contains(&scopes.len()) => {
                let Some(classes) = scopes.iter().copied().collect::<Option<Vec<_>>>() else {
                    continue;
                };
                // Since Java 25 a lesser `main` will do, where there is no proper one.
                let rank = (
                    is_public && is_static && takes_strings(rest),
                    classes == ["Main"],
                    Some(classes[0]) == public,
                    classes.len() == 1,
                );
                if main.as_ref().is_none_or(|(best, _)| rank > *best) {
                    main = Some((rank, classes.join("$")));
                }
            }
            [end @ ("{" | "}" | ";"), ..] => {
                match *end {
                    "{" => scopes.push(declared.take()),
                    "}" => drop(scopes.pop()),
                    _ => {}
                }
                (is_public, is_static) = (false, false);
            }
            _ => {}
        }
    }
    let file = public.filter(|name| name.len() <= LONGEST_NAME).unwrap_or("Main");
    let class = main.as_ref().map_or(file, |(_, class)| class);
    JavaNames { file: file.into(), class: package + class }
}

/// Whether the parameters that `tokens` start with are one array of strings.
fn takes_strings(tokens: &[&str]) -> bool {
    let parameters: Vec<_> = tokens.iter().copied().take(32).take_while(|&it| it != "{").collect();
    let parameters = parameters.split(|&it| it == "throws").next().unwrap_or_default();
    let is_array = parameters.contains(&"[") || parameters.contains(&"...");
    parameters.contains(&"String") && is_array && !parameters.contains(&",")
}

fn is_name(token: &str) -> bool {
    token.starts_with(tokens::is_in_java_word)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_file_and_the_class_are_found() {
        let cases = [
            ("class Main { MAIN }", "Main", "Main"),
            ("package a . b; public final class 탈옥 { MAIN }", "탈옥", "a.b.탈옥"),
            ("public class A { int b; } class B { MAIN }", "A", "B"),
            ("public class A { public static class B { MAIN } }", "A", "A$B"),
            ("class Test { MAIN } public class B { class C { MAIN } MAIN }", "B", "B"),
            ("public class Test { MAIN } class Main { MAIN }", "Test", "Main"),
            ("public enum E { A { }; MAIN }", "E", "E"),
            ("public record R(int a) { MAIN }", "R", "R"),
            ("interface I { static void main(String... a) {} }", "Main", "I"),
            ("public @SuppressWarnings({\"a\"}) class A { MAIN }", "A", "A"),
            ("class Main { public static void main(int a) {} } class B { MAIN }", "Main", "B"),
            ("class A { Object b = B.class; void f() { class L { MAIN } } MAIN }", "Main", "A"),
            ("// public class X {\n/* package y; */ class A { char b = '{'; MAIN }", "Main", "A"),
            (r#"class A { String b = "\" class X {", c = """ " } """; MAIN }"#, "Main", "A"),
            ("public class A {", "A", "A"),
            ("}}) class \"", "Main", "Main"),
        ];
        for (text, file, class) in cases {
            let names = names(&text.replace("MAIN", "public static void main(String[] a) { }"));
            assert_eq!((&*names.file, &*names.class), (file, class), "{text}");
        }
    }
}

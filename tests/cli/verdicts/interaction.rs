//! Either side of an interaction may close its output and go on.

use super::{main_of, problem};
use crate::grade::verdicts;

#[test]
fn a_closed_output_is_the_end_of_the_other_side_s_input() {
    let sum = r#"int sum = 0, x; while (scanf("%d", &x) == 1) sum += x; printf("%d\n", sum); fflush(stdout)"#;
    let ask = r#"int x; puts("1 2 3"); fclose(stdout); return scanf("%d", &x) != 1 || x != 6"#;
    for (interactor, solution) in [(ask, sum), (sum, ask)] {
        let scratch = problem("interactor = \"i.c\"");
        scratch.write("p/i.c", main_of(interactor));
        scratch.write("a.c", main_of(solution));
        assert_eq!(verdicts(&scratch.run("grade p a.c --json").exits(0)), ["a.c AC -"]);
    }
}

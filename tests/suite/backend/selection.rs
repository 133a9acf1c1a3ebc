//! Runs the back end alone on each `tests/selection/NAME.quads`. The assembly must match the snapshot beside it.

use iced_x86::{Formatter, IntelFormatter, OpKind};
use klc::ir::{self, Function, Unit};
use klc::x64::{Backend, Options, Purpose, Record, Target};

use crate::support::{check_all, entries, repository};

/// What the optimiser might estimate for a block that jumps to itself.
const LOOP_FREQUENCY: f32 = 10.0;

fn assembly(unit: &Unit, mut function: Function) -> String {
    for block in function.order.clone() {
        let is_loop = function.successors(block).any(|next| next == block);
        function.blocks[block].frequency = if is_loop { LOOP_FREQUENCY } else { 1.0 };
    }
    let options = Options { optimise: true, verify: true, record: Record::Listing, ..Options::default() };
    let code = Backend::new(options).compile(&function);
    let mut formatter = IntelFormatter::new();
    formatter.options_mut().set_number_base(iced_x86::NumberBase::Decimal);
    formatter.options_mut().set_space_after_operand_separator(true);
    formatter.options_mut().set_signed_immediate_operands(true);
    formatter.options_mut().set_show_branch_size(false);

    let mut text = format!("{}:\n", unit.symbols[function.symbol].name);
    for listed in code.records.unwrap().instructions.iter().filter(|listed| listed.purpose != Purpose::Padding) {
        let (instruction, mut line) = (&listed.instruction, String::new());
        let bytes = instruction.ip32()..instruction.next_ip32();
        let relocation = code.text.relocations.iter().find(|relocation| bytes.contains(&relocation.offset));
        if relocation.is_some() && instruction.op0_kind() == OpKind::NearBranch64 {
            formatter.format_mnemonic(instruction, &mut line);
        } else {
            formatter.format(instruction, &mut line);
        }
        if let Some(relocation) = relocation {
            let Target::Symbol(symbol) = relocation.target else {
                text += &format!("{:5}  {line}  ; constants\n", instruction.ip());
                continue;
            };
            line += &format!("  ; {:?} {}{:+}", relocation.kind, unit.symbols[symbol].name, relocation.addend);
        }
        text += &format!("{:5}  {line}\n", instruction.ip());
    }
    text
}

#[test]
fn each_function_becomes_its_assembly() {
    let directory = repository("tests/selection");
    let mut cases = entries(&directory);
    cases.retain(|path| path.extension().is_some_and(|extension| extension == "quads"));
    check_all(&cases, |case| {
        let unit = ir::text::parse_str(&std::fs::read_to_string(case).unwrap()).unwrap();
        let functions: Vec<String> = unit.functions.iter().map(|function| assembly(&unit, function.clone())).collect();
        insta::with_settings!({snapshot_path => &directory, prepend_module_to_snapshot => false, omit_expression => true}, {
            insta::assert_snapshot!(case.file_stem().unwrap().to_str().unwrap(), functions.join("\n"));
        });
    });
}

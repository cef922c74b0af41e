import { Option, type Command } from 'commander';
import { TIME_FORMS } from '../core/scenario/outside.ts';

/** The flags that settle an ambiguous CSV file's times and streams. */
export function withCsvOptions(command: Command): Command {
  return command
    .option('--time-column <name>', "for CSV: the time column's name, or its number from 1")
    .addOption(new Option('--time-unit <unit>', "for CSV: the time column's unit").choices(TIME_FORMS))
    .addOption(new Option('--decimal <mark>', 'for CSV: the decimal mark').choices(['point', 'comma']))
    .addOption(new Option('--date-order <order>', 'for CSV: how to read 01/02/2026').choices(['dmy', 'mdy']))
    .option('--stream-column <name>', "for CSV: the column that names each row's stream, or none")
    .option('--topic <name>', 'for CSV: the one topic that the file holds, such as /vehicle/ulc/cmd');
}

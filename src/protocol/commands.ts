/** The one table of things a user can ask for. The menus, the palette, the tooltips and the shortcut sheet read it. */

export const MENUS = ['File', 'Run', 'Go', 'View', 'Help'] as const;
export type MenuName = (typeof MENUS)[number];

export interface UserCommand {
  readonly label: string;
  readonly menu: MenuName;
  /** A separator stands between neighbours whose groups differ. */
  readonly group: string;
  /** An Electron accelerator. Menus only show it: the window handles keys, as it knows when the user is typing. */
  readonly key?: string;
  /** The key also works inside an editor or a field. */
  readonly whileTyping?: true;
  /** Holding the key repeats the command. */
  readonly repeats?: true;
  /** The menu ticks it while it is on. */
  readonly toggles?: true;
}

// prettier-ignore
const TABLE = {
  'file.new': { label: 'New scenario', menu: 'File', group: 'open', key: 'CmdOrCtrl+N', whileTyping: true },
  'file.open': { label: 'Open…', menu: 'File', group: 'open', key: 'CmdOrCtrl+O', whileTyping: true },
  'file.import': { label: 'Import a run bundle…', menu: 'File', group: 'open' },
  'file.save': { label: 'Save', menu: 'File', group: 'draft', key: 'CmdOrCtrl+S', whileTyping: true },
  'file.saveScenario': { label: 'Save scenario as…', menu: 'File', group: 'draft', key: 'CmdOrCtrl+Shift+S', whileTyping: true },
  'file.saveOverrides': { label: 'Save overrides as JSON…', menu: 'File', group: 'draft' },
  'file.copyFlags': { label: 'Copy overrides as --set flags', menu: 'File', group: 'draft' },
  'file.exportBundle': { label: 'Export run as a bundle…', menu: 'File', group: 'export' },
  'file.exportMcap': { label: 'Export run as MCAP…', menu: 'File', group: 'export' },
  'file.exportCsv': { label: 'Export run as CSV…', menu: 'File', group: 'export' },
  'file.exportRange': { label: 'Export range as CSV…', menu: 'File', group: 'export', key: 'CmdOrCtrl+E' },
  'file.exportCommands': { label: 'Export commands as CSV…', menu: 'File', group: 'export' },
  'file.exportEvents': { label: 'Export events as CSV…', menu: 'File', group: 'export' },
  'file.saveFigure': { label: 'Save a figure…', menu: 'File', group: 'export' },
  'file.savePng': { label: 'Save charts as PNG…', menu: 'File', group: 'export' },
  'file.saveSvg': { label: 'Save charts as SVG…', menu: 'File', group: 'export' },

  'run.start': { label: 'Run the draft', menu: 'Run', group: 'start', key: 'CmdOrCtrl+Enter', whileTyping: true },
  'run.replayLog': { label: 'Replay the log from here', menu: 'Run', group: 'start' },
  'run.branch': { label: 'Branch from here…', menu: 'Run', group: 'start', key: 'B' },
  'run.continue': { label: 'Continue the run', menu: 'Run', group: 'start' },
  'run.reset': { label: 'Reset', menu: 'Run', group: 'start', key: 'R' },
  'run.stop': { label: 'Stop', menu: 'Run', group: 'start', key: 'X' },
  'run.toggle': { label: 'Play or pause', menu: 'Run', group: 'step', key: 'Space' },
  'run.stepTick': { label: 'Step one tick', menu: 'Run', group: 'step', key: 'Right', repeats: true },
  'run.stepFrame': { label: 'Step one frame', menu: 'Run', group: 'step', key: 'Shift+Right', repeats: true },
  'run.stepMany': { label: 'Step N ticks…', menu: 'Run', group: 'step', key: 'N' },
  'run.slower': { label: 'Slower', menu: 'Run', group: 'speed', key: ',' },
  'run.faster': { label: 'Faster', menu: 'Run', group: 'speed', key: '.' },
  'run.breakpoints': { label: 'Breakpoints and search…', menu: 'Run', group: 'break', key: 'K' },
  'run.pauseOnTimeout': { label: 'Pause on timeout', menu: 'Run', group: 'break', key: 'T', toggles: true },
  'run.hostStall': { label: 'Inject a host stall', menu: 'Run', group: 'inject', key: 'H' },
  'run.controllerStall': { label: 'Inject a controller stall', menu: 'Run', group: 'inject', key: 'C' },
  'run.outage': { label: 'Inject a link outage', menu: 'Run', group: 'inject', key: 'O' },
  'run.drive': { label: 'Drive by keyboard', menu: 'Run', group: 'drive', key: 'V', toggles: true },
  'run.label': { label: 'Name, tags and notes…', menu: 'Run', group: 'saved', key: 'F2' },
  'run.pin': { label: 'Pin or unpin as a baseline', menu: 'Run', group: 'saved' },
  'run.duplicate': { label: 'Duplicate into the editors', menu: 'Run', group: 'saved' },
  'run.verify': { label: 'Verify the replay', menu: 'Run', group: 'saved' },
  'run.whatIf': { label: 'What if: replay under all four policies', menu: 'Run', group: 'saved' },
  'run.baselines': { label: 'Re-run the pinned baselines', menu: 'Run', group: 'saved' },
  'run.delete': { label: 'Delete the ticked runs, or the open one', menu: 'Run', group: 'bin' },
  'run.undelete': { label: 'Restore the last deleted runs', menu: 'Run', group: 'bin', key: 'CmdOrCtrl+Z' },
  'run.bin': { label: 'Show the bin…', menu: 'Run', group: 'bin' },

  'go.backTick': { label: 'Back one tick', menu: 'Go', group: 'back', key: 'Left', repeats: true },
  'go.backFrame': { label: 'Back one frame', menu: 'Go', group: 'back', key: 'Shift+Left', repeats: true },
  'go.previousEvent': { label: 'Previous event', menu: 'Go', group: 'event', key: '[', repeats: true },
  'go.nextEvent': { label: 'Next event', menu: 'Go', group: 'event', key: ']', repeats: true },
  'go.why': { label: 'Why? Explain the nearest timeout', menu: 'Go', group: 'event', key: 'Y' },
  'go.start': { label: 'Go to the start', menu: 'Go', group: 'jump', key: 'Home' },
  'go.head': { label: 'Go to the last step', menu: 'Go', group: 'jump', key: 'End' },
  'go.to': { label: 'Go to a step or time…', menu: 'Go', group: 'jump', key: 'G' },
  'go.bookmark': { label: 'Bookmark this step…', menu: 'Go', group: 'bookmark', key: 'M' },

  'view.palette': { label: 'Command palette…', menu: 'View', group: 'palette', key: 'CmdOrCtrl+K', whileTyping: true },
  'view.addChart': { label: 'Add a chart…', menu: 'View', group: 'charts', key: 'P' },
  'view.deriveSignal': { label: 'Derive a signal…', menu: 'View', group: 'charts', key: 'E' },
  'view.zoomIn': { label: 'Zoom in', menu: 'View', group: 'charts', key: '=', repeats: true },
  'view.zoomOut': { label: 'Zoom out', menu: 'View', group: 'charts', key: '-', repeats: true },
  'view.panEarlier': { label: 'Pan earlier', menu: 'View', group: 'charts', key: '<', repeats: true },
  'view.panLater': { label: 'Pan later', menu: 'View', group: 'charts', key: '>', repeats: true },
  'view.fit': { label: 'Show the whole run', menu: 'View', group: 'charts', key: '0' },
  'view.follow': { label: 'Follow the cursor', menu: 'View', group: 'charts', key: 'F', toggles: true },
  'view.secondCursor': { label: 'Put the second cursor here, or remove it', menu: 'View', group: 'select', key: 'J' },
  'view.selectFrom': { label: 'Select from the cursor', menu: 'View', group: 'select', key: 'I' },
  'view.selectTo': { label: 'Select to the cursor', menu: 'View', group: 'select', key: 'U' },
  'view.maximize': { label: 'Expand or restore the panel in use', menu: 'View', group: 'layout', key: 'Z' },
  'view.resetLayout': { label: 'Reset the layout', menu: 'View', group: 'layout' },
  'view.themeSystem': { label: 'System theme', menu: 'View', group: 'theme', toggles: true },
  'view.themeLight': { label: 'Light theme', menu: 'View', group: 'theme', toggles: true },
  'view.themeDark': { label: 'Dark theme', menu: 'View', group: 'theme', toggles: true },

  'help.shortcuts': { label: 'Keyboard shortcuts', menu: 'Help', group: 'help', key: '?' },
} as const satisfies Record<string, UserCommand>;

export type CommandId = keyof typeof TABLE;

/** In menu order. */
export const COMMANDS: Readonly<Record<CommandId, UserCommand>> = TABLE;
export const COMMAND_IDS = Object.keys(TABLE) as readonly CommandId[];

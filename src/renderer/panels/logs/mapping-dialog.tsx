import { useId, useState, type ReactElement } from 'react';
import { useSlice, workbench } from '../../hooks/workbench.ts';
import { Dialog, Field, Input, TextArea } from '../../ui/index.ts';

/** Those that the map, a replay and a fit go by. Any other is written as a line of its own. */
const USUAL: Readonly<Record<string, string>> = {
  'vehicle.speedMps': 'Speed (m/s)',
  'vehicle.yawRateRadPerS': 'Yaw rate (rad/s)',
  'dbw.steeringDeg': 'Steering wheel (deg)',
  'dbw.steeringCmdDeg': 'Steering command (deg)',
  'dbw.throttlePercent': 'Throttle (%)',
  'dbw.brakePercent': 'Brake (%)',
  'vehicle.xM': 'East (m)',
  'vehicle.yM': 'North (m)',
  'gps.latitudeDeg': 'Latitude (deg)',
  'gps.longitudeDeg': 'Longitude (deg)',
  'vehicle.yawRad': 'Heading (rad)',
  'dbw.enabled': 'Enabled (0 or 1)',
};

/** Says which of the log's columns or fields are which channels, and which others to add as signals. */
export function MappingDialog({ onClose }: { onClose: () => void }): ReactElement {
  const { mapping = {}, fields = [], sources = {} } = useSlice('log', ({ imported }) => imported) ?? {};
  const entries = Object.entries(mapping);
  const [usual, setUsual] = useState(() => Object.fromEntries(entries.filter(([key]) => key in USUAL)));
  const [others, setOthers] = useState(() =>
    entries.flatMap(([key, text]) => (key in USUAL ? [] : `${key} = ${text}`)).join('\n'),
  );
  const [sought, setSought] = useState('');
  const list = useId();

  const seek = (text: string, isChosen: boolean): void => {
    setSought(isChosen ? '' : text);
    if (isChosen) setOthers(`${others}\n${text}`.trim());
  };
  const run = (): Promise<void> => {
    const lines = Object.entries(usual).flatMap(([key, text]) => (text.trim() ? `${key}=${text}` : []));
    return workbench.log.remap([...lines, ...others.split('\n'), sought].filter((line) => line.trim()));
  };
  return (
    <Dialog title="Signals from this log" width={680} onClose={onClose} action={{ label: 'Import', run }}>
      <p className="muted">
        Give a column or a field, with a unit if it needs one, as in <code>vx [km/h]</code>. Or give an expression, as
        in <code>17 * deg(delta)</code>. A CSV file’s mapping is remembered for files with the same headings.
      </p>
      <div className="log-mapping">
        {Object.entries(USUAL).map(([key, label]) => (
          <Field key={key} label={label}>
            <Input
              list={list}
              title={key}
              value={usual[key] ?? ''}
              placeholder={key in mapping ? '' : sources[key]}
              onChange={(text) => setUsual({ ...usual, [key]: text })}
            />
          </Field>
        ))}
      </div>
      <Field label="Add a field as a signal">
        <Input
          list={list}
          value={sought}
          placeholder="Type to search"
          onChange={setSought}
          onKeyDown={(event) => event.key === 'Enter' && sought && (event.preventDefault(), seek(sought, true))}
          onBlur={() => fields.includes(sought) && seek(sought, true)}
        />
      </Field>
      <Field label="Other signals" hint="One on each line: a field alone, or a mapping such as engine.speedRpm = rpm">
        <TextArea value={others} onChange={setOthers} />
      </Field>
      <datalist id={list}>
        {fields.map((name, index) => (
          <option key={index} value={name} />
        ))}
      </datalist>
    </Dialog>
  );
}

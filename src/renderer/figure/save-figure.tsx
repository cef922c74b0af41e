import { ImageDown } from 'lucide-react';
import { use, type ReactElement, type RefObject } from 'react';
import { saveDrawing } from '../charts/picture.ts';
import { useCommand } from '../hooks/commands.ts';
import { IconButton, Menu } from '../ui/index.ts';
import { ChartsHidden } from './charts-hidden.ts';
import { traceFigure } from './tracing.ts';

interface SaveFigureProps {
  figure: RefObject<HTMLElement | null>;
  /** Of the file, without an extension. */
  name: string;
  /** A title and further lines, which stand above the figure. */
  caption: readonly string[];
}

/** A button that saves a tab's own plots. While the tab hides the charts, the File menu's commands save these too. */
export function SaveFigure({ figure, name, caption }: SaveFigureProps): ReactElement {
  const save = async (format: 'png' | 'svg'): Promise<void> => {
    if (!figure.current) throw new Error('There is no plot to save.');
    await saveDrawing(traceFigure(figure.current, caption), `${name}.${format}`);
  };
  const hidesCharts = use(ChartsHidden);
  useCommand('file.savePng', () => save('png'), hidesCharts);
  useCommand('file.saveSvg', () => save('svg'), hidesCharts);
  const items = [
    { label: 'Save as PNG…', onSelect: () => save('png') },
    { label: 'Save as SVG…', onSelect: () => save('svg') },
  ];
  return (
    <Menu items={items}>
      <IconButton label="Save as a picture" icon={ImageDown} />
    </Menu>
  );
}

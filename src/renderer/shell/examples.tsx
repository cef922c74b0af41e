import { Play } from 'lucide-react';
import type { ReactElement } from 'react';
import { useQuery } from '../hooks/use-query.ts';
import { workbench } from '../hooks/workbench.ts';
import { attempt, ErrorState, Loading, moveAmongRows, Tooltip } from '../ui/index.ts';

/** The shipped scenarios. A click loads one into the editors and runs it. */
export function Examples(): ReactElement {
  const { data, error, retry } = useQuery('draft.examples', {});
  return (
    <section className="pane" aria-label="Examples">
      {error && <ErrorState error={error} onRetry={retry} />}
      {!error && !data && <Loading />}
      <ul className="scroll" onKeyDown={moveAmongRows}>
        {data?.map(({ id, name, description, draft }) => (
          <li key={id}>
            <Tooltip text={description} side="right">
              <button
                type="button"
                className="list-row example"
                onClick={() => void attempt(() => workbench.launch.runAfresh(draft))}
              >
                <span className="grow truncate">{name}</span>
                <Play />
              </button>
            </Tooltip>
          </li>
        ))}
      </ul>
    </section>
  );
}

import { createContext } from 'react';

/** Whether the tab in front takes the whole height, so that the charts are out of sight. */
export const ChartsHidden = createContext(false);

import { Component, Suspense, type ReactNode } from 'react';
import { ErrorState, Loading } from '../ui/index.ts';

/** Keeps a panel that is loading, or has failed, from taking the window with it. */
export class Contained extends Component<{ children: ReactNode }, { error: Error | null }> {
  override state = { error: null };

  static getDerivedStateFromError(error: Error): { error: Error } {
    return { error };
  }

  override render(): ReactNode {
    const { error } = this.state;
    if (error) return <ErrorState error={error} onRetry={() => this.setState({ error: null })} />;
    return <Suspense fallback={<Loading />}>{this.props.children}</Suspense>;
  }
}

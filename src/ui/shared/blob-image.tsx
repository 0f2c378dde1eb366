import { type ReactNode, useEffect, useState } from 'react';

export function BlobImage({ blob, name }: { blob: Blob; name: string }): ReactNode {
  const [url, setUrl] = useState<string>();
  useEffect(() => {
    const created = URL.createObjectURL(blob);
    setUrl(created);
    return () => URL.revokeObjectURL(created);
  }, [blob]);
  return url && <img className="picture" src={url} alt={name} />;
}

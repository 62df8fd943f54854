import { IconButton } from "../kit/Icon";
import type { Session } from "../protocol";
import { useTable } from "../table/table";

export function SessionButtons({ session }: { session: Session }) {
  const { past, desk } = useTable();
  return (
    <>
      <IconButton
        icon="download"
        label={`Recap of session ${session.number}`}
        onClick={() => desk.open({ kind: "recap", session })}
      />
      <IconButton
        icon="play"
        label={`Watch session ${session.number}`}
        onClick={() => {
          past.span(session);
          past.play();
        }}
      />
    </>
  );
}

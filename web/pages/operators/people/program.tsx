import { Link, useParams } from "wouter";
import { Members } from "../../programs/overview/members";
import "../../programs/programs.css";
import { People } from "./frame";

export default function ProgramPage() {
  const { slug } = useParams<{ slug: string }>();
  return (
    <People
      title={slug}
      actions={
        <>
          <Link className="button" href={`/programs/${slug}/settings`}>
            Settings
          </Link>
          <Link className="button" href={`/programs/${slug}`}>
            Open the program
          </Link>
        </>
      }
    >
      <Members program={{ slug }} />
    </People>
  );
}

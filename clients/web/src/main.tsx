import "./styles/base.css";
import "./styles/controls.css";
import "./styles/kit.css";
import "./styles/dice.css";
import "./styles/forms.css";
import "./styles/lobby.css";
import "./styles/table.css";
import "./styles/feed.css";
import "./post/post.css";
import "./styles/layouts.css";
import "./replay/timeline.css";
import "./audit/audit.css";
import "./styles/print.css";
import { render } from "preact";
import { App } from "./App";
import { followTheme } from "./theme";

followTheme();
render(<App />, document.getElementById("app") as HTMLElement);

import { openGuest } from "../shell/just-bash/guest";
import { serve } from "./serve";

serve(openGuest());

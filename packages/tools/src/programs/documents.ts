import { doJob } from "../documents/jobs";
import { serve } from "./serve";

serve(doJob);

// The GM's page for a campaign, whose dialogs are those of the table.

import "../table/dialog.js";
import "../table/campaign-dialogs.js";

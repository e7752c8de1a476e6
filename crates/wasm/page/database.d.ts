// On the site, the page's own files lie beside these.

export * from "../../web/page/database.js";

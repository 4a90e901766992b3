id: accounting
families:
  - id: invoice_listing
    description_terse: List a customer's invoices in the ledger.
    variants:
      - name: list_draft_invoices
        qualifier: draft
        description: List the draft invoices for a customer. These can still be edited and are not yet posted to the company ledger.
        parameters:
          customer: {type: string, description: Customer name}
        required: [customer]
        query: List the draft invoices for Halden Tools.
        query_arguments: {customer: Halden Tools}
        query_implied: Which bills for Halden Tools have we started writing but not sent?
      - name: list_paid_invoices
        qualifier: paid
        description: List a customer's paid invoices from the company ledger, each with its amount and the date of receipt.
        parameters:
          customer: {type: string, description: Customer name}
        required: [customer]
        query: Which invoices has Brightwell Media paid?
        query_arguments: {customer: Brightwell Media}
        query_implied: Show me the bills that Brightwell Media has already settled in full.
      - name: list_disputed_invoices
        qualifier: disputed
        description: List the invoices marked as disputed in the company ledger for a customer, with the amount and the reason given.
        parameters:
          customer: {type: string, description: Customer name}
        required: [customer]
        query: Do we have any disputed invoices with Okafor Logistics?
        query_arguments: {customer: Okafor Logistics}
        query_implied: Okafor Logistics says we overcharged them. Which bills are they arguing about?
      - name: list_voided_invoices
        qualifier: voided
        description: List voided invoices for a customer. They keep their numbers in the company ledger but carry no amount.
        parameters:
          customer: {type: string, description: Customer name}
        required: [customer]
        query: The auditor wants all voided invoices for Pinecrest Dairy.
        query_arguments: {customer: Pinecrest Dairy}
        query_implied: Which bills to Pinecrest Dairy did we cancel after issuing them by mistake?
  - id: expense_entry
    description_terse: Post an expense to the ledger.
    variants:
      - name: post_lodging_expense
        qualifier: lodging
        description: Post a lodging expense to the company ledger, recording the amount under travel accommodation on the given date.
        parameters:
          amount: {type: number, description: Amount in dollars}
          date: {type: string, description: Date as YYYY-MM-DD}
        required: [amount, date]
        query: Post a $412 lodging expense dated October 6, 2023.
        query_arguments: {amount: 412, date: "2023-10-06"}
        query_implied: Put two nights at the Marriott in the books, $538 on October 20, 2023.
      - name: post_advertising_expense
        qualifier: advertising
        description: Post an advertising expense. The amount is charged to the marketing budget in the company ledger on that date.
        parameters:
          amount: {type: number, description: Amount in dollars}
          date: {type: string, description: Date as YYYY-MM-DD}
        required: [amount, date]
        query: We spent $1,250 on advertising on September 1, 2023. Please record it.
        query_arguments: {amount: 1250, date: "2023-09-01"}
        query_implied: Record $3,000 for the billboard and the radio spots, September 15, 2023.
      - name: post_legal_expense
        qualifier: legal
        description: Post a legal expense to the company ledger for a date, filing the amount under professional fees.
        parameters:
          amount: {type: number, description: Amount in dollars}
          date: {type: string, description: Date as YYYY-MM-DD}
        required: [amount, date]
        query: Enter $2,400 of legal costs for 2023-11-03.
        query_arguments: {amount: 2400, date: "2023-11-03"}
        query_implied: Our attorney charged $950 to review a contract on November 17, 2023. Add it to the books.
      - name: post_software_expense
        qualifier: software
        description: Post the amount of a software expense, such as a license or subscription, to the company ledger on a date.
        parameters:
          amount: {type: number, description: Amount in dollars}
          date: {type: string, description: Date as YYYY-MM-DD}
        required: [amount, date]
        query: Software expense, $89, August 12, 2023.
        query_arguments: {amount: 89, date: "2023-08-12"}
        query_implied: Slack and Photoshop renewed on August 31, 2023, $640 together. Can you log that as one cost?
  - id: financial_ratio
    description_terse: Compute a financial ratio from the ledger.
    variants:
      - name: compute_liquidity_ratio
        qualifier: liquidity
        description: Compute the company's liquidity ratio for a fiscal year from the ledger, as current assets over current liabilities.
        parameters:
          year: {type: integer, description: Fiscal year}
        required: [year]
        query: What was our liquidity ratio in fiscal 2022?
        query_arguments: {year: 2022}
        query_implied: At the end of 2022, how well could the cash we had on hand cover our short-term bills?
      - name: compute_leverage_ratio
        qualifier: leverage
        description: Compute the leverage ratio, total debt over equity, from the company ledger at the close of a fiscal year.
        parameters:
          year: {type: integer, description: Fiscal year}
        required: [year]
        query: Calculate leverage for 2021.
        query_arguments: {year: 2021}
        query_implied: In 2021, how much of the firm ran on borrowed money compared with what the owners had put in?
      - name: compute_margin_ratio
        qualifier: margin
        description: Compute the company's net margin for a fiscal year, the ratio of net income to revenue in the ledger.
        parameters:
          year: {type: integer, description: Fiscal year}
        required: [year]
        query: The board is asking for our 2022 net margin.
        query_arguments: {year: 2022}
        query_implied: Out of every dollar we sold in 2023, how many cents did we get to keep?
      - name: compute_turnover_ratio
        qualifier: turnover
        description: Compute the inventory turnover ratio for a fiscal year. It divides the company ledger's cost of goods by average inventory.
        parameters:
          year: {type: integer, description: Fiscal year}
        required: [year]
        query: Work out inventory turnover for fiscal year 2023.
        query_arguments: {year: 2023}
        query_implied: How many times did we sell through and restock the shelves in 2022?
  - id: summary_schedule
    description_terse: Schedule a recurring ledger summary by email.
    variants:
      - name: schedule_daily_summary
        qualifier: daily
        description: Schedule a daily summary of the company ledger by email, covering the income and expense posted since the last one.
        parameters:
          email: {type: string, description: Recipient's email address}
        required: [email]
        query: Send a daily ledger summary to dana@example.com.
        query_arguments: {email: dana@example.com}
        query_implied: dana@example.com wants a rundown of the books with her coffee every morning.
      - name: schedule_weekly_summary
        qualifier: weekly
        description: Schedule a weekly email summary of income and expense in the company ledger, compared with the period before.
        parameters:
          email: {type: string, description: Recipient's email address}
        required: [email]
        query: Could omar@example.com get the weekly summary of the books?
        query_arguments: {email: omar@example.com}
        query_implied: Have a recap of the books go to omar@example.com every Friday.
      - name: schedule_quarterly_summary
        qualifier: quarterly
        description: Schedule a quarterly summary by email. It sets the company ledger's income and expense against the budget.
        parameters:
          email: {type: string, description: Recipient's email address}
        required: [email]
        query: Sign board@example.com up for quarterly financial summaries.
        query_arguments: {email: board@example.com}
        query_implied: board@example.com should get an overview of the books at the end of each March, June, September and December.
      - name: schedule_annual_summary
        qualifier: annual
        description: Schedule an annual summary of income and expense, sent by email once the company ledger is closed.
        parameters:
          email: {type: string, description: Recipient's email address}
        required: [email]
        query: Set up an annual ledger summary for our investor, lee@example.com.
        query_arguments: {email: lee@example.com}
        query_implied: Our silent partner, lee@example.com, only wants a digest of the books each January. Set that up.

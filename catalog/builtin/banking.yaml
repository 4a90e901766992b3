id: banking
families:
  - id: statement_copy
    description_terse: Get a copy of a bank account's statement.
    variants:
      - name: get_pdf_statement
        qualifier: pdf
        description: Get a bank account's statement for one month as a PDF, laid out on the bank's letterhead.
        parameters:
          account_id: {type: string, description: Bank account number}
          month: {type: string, description: Statement month as YYYY-MM}
        required: [account_id, month]
        query: Send me the March 2023 statement for account 40417723 as a PDF.
        query_arguments: {account_id: "40417723", month: "2023-03"}
        query_implied: The embassy wants an official-looking copy of my June 2023 statement, one I can print at home with the logo on it. Account 40417723.
      - name: get_csv_statement
        qualifier: csv
        description: Get one month's statement for a bank account in CSV format, with a line for each entry.
        parameters:
          account_id: {type: string, description: Bank account number}
          month: {type: string, description: Statement month as YYYY-MM}
        required: [account_id, month]
        query: csv statement please, account 55902118, January 2023
        query_arguments: {account_id: "55902118", month: "2023-01"}
        query_implied: I'd like to sort and pivot the April 2023 statement for account 55902118 in Excel. Can you get it for me?
      - name: get_braille_statement
        qualifier: braille
        description: Get a braille copy of a month's statement. The bank posts it to the account holder free of charge.
        parameters:
          account_id: {type: string, description: Bank account number}
          month: {type: string, description: Statement month as YYYY-MM}
        required: [account_id, month]
        query: Could I have the May 2023 statement for account 31178064 in braille?
        query_arguments: {account_id: "31178064", month: "2023-05"}
        query_implied: My mother reads with her fingertips. She needs the August 2023 statement for her account, 31178064.
      - name: get_audio_statement
        qualifier: audio
        description: Get an audio version of a bank account's statement, narrated entry by entry for the chosen month.
        parameters:
          account_id: {type: string, description: Bank account number}
          month: {type: string, description: Statement month as YYYY-MM}
        required: [account_id, month]
        query: I need the audio statement for July 2023 on account 78230945.
        query_arguments: {account_id: "78230945", month: "2023-07"}
        query_implied: I want to go through February 2023's statement for account 78230945 on my headphones while I walk the dog.
  - id: category_spending
    description_terse: Total a bank account's spending in one category.
    variants:
      - name: total_grocery_spending
        qualifier: grocery
        description: Total a bank account's grocery spending for a month, counting card payments to supermarkets and food shops.
        parameters:
          account_id: {type: string, description: Bank account number}
          month: {type: string, description: Month as YYYY-MM}
        required: [account_id, month]
        query: What was my grocery spending in September 2023 on account 62014487?
        query_arguments: {account_id: "62014487", month: "2023-09"}
        query_implied: How much left account 62014487 at Aldi, Lidl and places like that in October 2023?
      - name: total_restaurant_spending
        qualifier: restaurant
        description: Total the restaurant spending on a bank account in one month. Card payments to cafes and takeaways count too.
        parameters:
          account_id: {type: string, description: Bank account number}
          month: {type: string, description: Month as YYYY-MM}
        required: [account_id, month]
        query: Add up the restaurant charges on account 90335671 for May 2023.
        query_arguments: {account_id: "90335671", month: "2023-05"}
        query_implied: We ate out far too often in July 2023. What's the damage on account 90335671?
      - name: total_clothing_spending
        qualifier: clothing
        description: Total one month of clothing spending from a bank account's card payments to fashion retailers, net of refunds.
        parameters:
          account_id: {type: string, description: Bank account number}
          month: {type: string, description: Month as YYYY-MM}
        required: [account_id, month]
        query: Account 17748820, November 2023. How much went on clothing?
        query_arguments: {account_id: "17748820", month: "2023-11"}
        query_implied: Tell me what all those jeans, coats and sweaters cost me in January 2023, from account 17748820.
      - name: total_gambling_spending
        qualifier: gambling
        description: Total the card payments that the bank classes as gambling, giving an account's spending for the month before any winnings.
        parameters:
          account_id: {type: string, description: Bank account number}
          month: {type: string, description: Month as YYYY-MM}
        required: [account_id, month]
        query: Show my gambling total for March 2023, account 28461093.
        query_arguments: {account_id: "28461093", month: "2023-03"}
        query_implied: Be honest with me, how much did I put on the horses and online poker from account 28461093 in April 2023?
  - id: loan_quote
    description_terse: Quote a loan for a bank account holder.
    variants:
      - name: quote_mortgage_loan
        qualifier: mortgage
        description: Quote the bank's rate and monthly repayment on a mortgage loan for an account holder, secured on residential property.
        parameters:
          account_id: {type: string, description: Bank account number}
          amount: {type: number, description: Dollars to borrow}
        required: [account_id, amount]
        query: What rate would I get on a $320,000 mortgage? My account is 44120958.
        query_arguments: {account_id: "44120958", amount: 320000}
        query_implied: We've found a three-bedroom bungalow and need to borrow $275,000 to buy it. What would that cost us? Account 44120958.
      - name: quote_auto_loan
        qualifier: auto
        description: Quote an auto loan for a bank account holder. Returns the rate and monthly repayment for a new or used vehicle.
        parameters:
          account_id: {type: string, description: Bank account number}
          amount: {type: number, description: Dollars to borrow}
        required: [account_id, amount]
        query: Quote me an $18,000 auto loan against account 83306412.
        query_arguments: {account_id: "83306412", amount: 18000}
        query_implied: I'm $14,500 short for a Corolla. On what terms would you lend it to me? I bank with you under 83306412.
      - name: quote_student_loan
        qualifier: student
        description: Quote a student loan for a bank account holder, with the rate and a monthly repayment deferred until graduation.
        parameters:
          account_id: {type: string, description: Bank account number}
          amount: {type: number, description: Dollars to borrow}
        required: [account_id, amount]
        query: I hold account 70954236 and would like a quote for a student loan of $22,000.
        query_arguments: {account_id: "70954236", amount: 22000}
        query_implied: I got into law school! What would borrowing $40,000 for tuition look like? Account 70954236.
      - name: quote_business_loan
        qualifier: business
        description: Quote the rate and monthly repayment on a business loan, which the bank offers account holders for working capital or equipment.
        parameters:
          account_id: {type: string, description: Bank account number}
          amount: {type: number, description: Dollars to borrow}
        required: [account_id, amount]
        query: Price a $75,000 business loan for account 19587340.
        query_arguments: {account_id: "19587340", amount: 75000}
        query_implied: My bakery needs $60,000 to hire two people and stock up for a wholesale contract. What can you offer account 19587340?
  - id: account_alert
    description_terse: Turn on a text alert for a bank account.
    variants:
      - name: enable_deposit_alert
        qualifier: deposit
        description: Enable a text alert that the bank sends each time a deposit is credited to the account.
        parameters:
          account_id: {type: string, description: Bank account number}
        required: [account_id]
        query: Turn on deposit alerts for account 36671205.
        query_arguments: {account_id: "36671205"}
        query_implied: Ping me the moment my wages land in account 36671205.
      - name: enable_overdraft_alert
        qualifier: overdraft
        description: Enable an overdraft alert. The bank sends a text when the account's balance turns negative, before any fee applies.
        parameters:
          account_id: {type: string, description: Bank account number}
        required: [account_id]
        query: I want an overdraft alert on 51249876, my checking account.
        query_arguments: {account_id: "51249876"}
        query_implied: Warn me whenever account 51249876 goes into the red.
      - name: enable_login_alert
        qualifier: login
        description: Enable a text alert for every login to the bank account from a device that has not been seen before.
        parameters:
          account_id: {type: string, description: Bank account number}
        required: [account_id]
        query: Can you set up login notifications for account 64803317?
        query_arguments: {account_id: "64803317"}
        query_implied: I think my ex knows my password. Let me know if anyone gets into account 64803317 online.
      - name: enable_withdrawal_alert
        qualifier: withdrawal
        description: Enable a withdrawal alert, so the bank sends a text whenever cash is taken out of the account.
        parameters:
          account_id: {type: string, description: Bank account number}
        required: [account_id]
        query: Please switch on the withdrawal alert for account 92716054.
        query_arguments: {account_id: "92716054"}
        query_implied: Message me any time the card for account 92716054 is used to get twenties from an ATM.

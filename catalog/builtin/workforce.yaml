id: workforce
families:
  - id: leave_request
    description_terse: File a leave request for an employee.
    variants:
      - name: request_sick_leave
        qualifier: sick
        description: File a sick leave request with HR for an employee. A doctor's note is needed after five working days.
        parameters:
          employee_id: {type: string, description: Employee number}
          start: {type: string, description: First day as YYYY-MM-DD}
          days: {type: integer, description: Working days off}
        required: [employee_id, start, days]
        query: Log 2 days of sick leave for employee E4471 from today, 11 January 2027.
        query_arguments: {employee_id: E4471, start: "2027-01-11", days: 2}
        query_implied: I've got a fever and can't get out of bed. Put me down as off for 3 days from today, 18 January 2027. Employee E4471.
      - name: request_parental_leave
        qualifier: parental
        description: File an employee's request for parental leave, which HR grants for up to 90 working days after a birth or adoption.
        parameters:
          employee_id: {type: string, description: Employee number}
          start: {type: string, description: First day as YYYY-MM-DD}
          days: {type: integer, description: Working days off}
        required: [employee_id, start, days]
        query: I'm E2093 and want 60 days of parental leave starting next month, on 3 May 2027.
        query_arguments: {employee_id: E2093, start: "2027-05-03", days: 60}
        query_implied: My wife is due with twins next month, so I'll be home for 40 working days from 7 June 2027. Please file that for E2093.
      - name: request_bereavement_leave
        qualifier: bereavement
        description: File a bereavement leave request for an employee. HR approves up to ten working days without asking for documents.
        parameters:
          employee_id: {type: string, description: Employee number}
          start: {type: string, description: First day as YYYY-MM-DD}
          days: {type: integer, description: Working days off}
        required: [employee_id, start, days]
        query: Please enter bereavement leave for E8816, 5 days beginning today, February 8, 2027.
        query_arguments: {employee_id: E8816, start: "2027-02-08", days: 5}
        query_implied: My father has passed away and I need 4 days for the funeral, from tomorrow, February 15, 2027. My staff number is E8816.
      - name: request_vacation_leave
        qualifier: vacation
        description: File a request with HR for vacation leave, deducting the working days from the employee's yearly allowance.
        parameters:
          employee_id: {type: string, description: Employee number}
          start: {type: string, description: First day as YYYY-MM-DD}
          days: {type: integer, description: Working days off}
        required: [employee_id, start, days]
        query: Vacation request for E5530, 10 days next month, from 2027-08-02.
        query_arguments: {employee_id: E5530, start: "2027-08-02", days: 10}
        query_implied: I'm off to lie on a beach in Crete next month! Book me out for 8 working days from 12 July 2027, employee E5530.
  - id: extra_pay
    description_terse: Show one part of an employee's pay.
    variants:
      - name: show_overtime_pay
        qualifier: overtime
        description: Show the overtime pay on an employee's latest payslip, with the hours and multiplier that HR approved.
        parameters:
          employee_id: {type: string, description: Employee number}
        required: [employee_id]
        query: How much overtime was on my last payslip? I'm E7125.
        query_arguments: {employee_id: E7125}
        query_implied: I stayed three hours past the end of my shift all month. What did that earn me on my last paycheck? E7125.
      - name: show_commission_pay
        qualifier: commission
        description: Show the commission pay on the latest payslip that HR issued to an employee, itemized by sale.
        parameters:
          employee_id: {type: string, description: Employee number}
        required: [employee_id]
        query: Show the commission paid to employee E3068 in the last pay run.
        query_arguments: {employee_id: E3068}
        query_implied: What was my cut of the deals I closed, on the most recent paycheck? Employee E3068.
      - name: show_referral_pay
        qualifier: referral
        description: Show any referral pay on an employee's latest payslip. HR releases it once the new hire passes probation.
        parameters:
          employee_id: {type: string, description: Employee number}
        required: [employee_id]
        query: Did E9942 get a referral payment on the latest payslip?
        query_arguments: {employee_id: E9942}
        query_implied: I recommended my friend Priya and she got the job. Was my reward in the last paycheck? I'm E9942.
      - name: show_relocation_pay
        qualifier: relocation
        description: Show the relocation pay that HR added to an employee's latest payslip, and how much of the allowance remains.
        parameters:
          employee_id: {type: string, description: Employee number}
        required: [employee_id]
        query: Employee E1657 here. What relocation money was in my last pay?
        query_arguments: {employee_id: E1657}
        query_implied: The company moved me and my family from Leeds to Dublin. How much did my last paycheck include toward that? E1657.
  - id: benefit_enrollment
    description_terse: Enroll an employee in a benefit plan.
    variants:
      - name: enroll_dental_benefit
        qualifier: dental
        description: Enroll an employee in the dental benefit plan. HR starts the cover and the payroll deduction next month.
        parameters:
          employee_id: {type: string, description: Employee number}
        required: [employee_id]
        query: Sign employee E6204 up for dental.
        query_arguments: {employee_id: E6204}
        query_implied: I'd like to join whichever company plan pays for fillings and root canals. I'm E6204.
      - name: enroll_vision_benefit
        qualifier: vision
        description: Enroll an employee in HR's vision benefit plan, which covers one exam a year for a small payroll deduction.
        parameters:
          employee_id: {type: string, description: Employee number}
        required: [employee_id]
        query: Can you add the vision plan to my benefits? Staff number E2789.
        query_arguments: {employee_id: E2789}
        query_implied: Glasses and contact lenses are costing me a fortune. Put me, E2789, on the work scheme for those.
      - name: enroll_pension_benefit
        qualifier: pension
        description: Enroll an employee in the pension benefit plan. HR matches the payroll deduction up to five percent of salary.
        parameters:
          employee_id: {type: string, description: Employee number}
        required: [employee_id]
        query: E8351 has asked to join the pension plan. Please enroll him.
        query_arguments: {employee_id: E8351}
        query_implied: It's time I started putting something aside through work for when I'm 67. Sign me up, employee E8351.
      - name: enroll_commuter_benefit
        qualifier: commuter
        description: Enroll an employee in the commuter benefit plan, under which HR pays fares from a pre-tax payroll deduction.
        parameters:
          employee_id: {type: string, description: Employee number}
        required: [employee_id]
        query: I want in on the commuter benefit. My ID is E4916.
        query_arguments: {employee_id: E4916}
        query_implied: I take the subway to the office every day. Get me on the company scheme that makes it cheaper. E4916.
  - id: training_assignment
    description_terse: Assign a training course to an employee.
    variants:
      - name: assign_privacy_training
        qualifier: privacy
        description: Assign an employee the privacy training course on handling personal data. HR expects completion within thirty days.
        parameters:
          employee_id: {type: string, description: Employee number}
        required: [employee_id]
        query: Assign privacy training to E5073.
        query_arguments: {employee_id: E5073}
        query_implied: E5073 has never heard of GDPR. Put her on the right course.
      - name: assign_leadership_training
        qualifier: leadership
        description: Assign the leadership training course to an employee. It runs as four workshops, and HR records completion.
        parameters:
          employee_id: {type: string, description: Employee number}
        required: [employee_id]
        query: I'd like employee E7748 to take the leadership course.
        query_arguments: {employee_id: E7748}
        query_implied: E7748 has just been promoted and will have six direct reports for the first time. Get him a course to prepare.
      - name: assign_fire_training
        qualifier: fire
        description: Assign an employee the fire safety training course, whose completion HR requires of every floor warden.
        parameters:
          employee_id: {type: string, description: Employee number}
        required: [employee_id]
        query: Our new starter, E1320, still needs fire training. Can you assign it?
        query_arguments: {employee_id: E1320}
        query_implied: E1320 needs to learn how to use an extinguisher and clear the building. Set that up, please.
      - name: assign_bribery_training
        qualifier: bribery
        description: Assign an employee the training course on bribery and corruption law. Completion is reported to HR and compliance.
        parameters:
          employee_id: {type: string, description: Employee number}
        required: [employee_id]
        query: Put E3695 down for the bribery module.
        query_arguments: {employee_id: E3695}
        query_implied: A supplier offered E3695 a Rolex during a tender and he thought that was fine. Which course does he need? Assign it.
